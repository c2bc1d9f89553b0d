package token

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Reasons for refusing a token. No error quotes the token, so all may be logged.
var (
	ErrMalformed    = errors.New("token: not a well-formed join token")
	ErrAltered      = errors.New("token: altered, or signed with another key")
	ErrWrongServer  = errors.New("token: meant for another server")
	ErrExpired      = errors.New("token: expired")
	ErrNotYetValid  = errors.New("token: not valid yet")
	ErrTooLongLived = errors.New("token: valid for longer than this server allows")
	ErrReused       = errors.New("token: already used")
	ErrTooMany      = errors.New("token: too many recent joins to remember another")
)

const sweepInterval = time.Second

// VerifierConfig configures a [Verifier]. A field left at zero takes the
// default given in brackets.
type VerifierConfig struct {
	Key    Key    // required
	Server string // required: the name that a token's audience must hold

	MaxLifetime time.Duration // [5 minutes]
	Leeway      time.Duration // how far the minter's clock may be off [5 s]
	Capacity    int           // used tokens remembered until they expire [100,000]

	// Started is when the server started. If it is set, tokens minted more than
	// Leeway earlier count as expired, since the last process may have taken them.
	Started time.Time
}

// A Verifier accepts each valid token once. It is safe for concurrent use.
type Verifier struct {
	config VerifierConfig
	parser *jwt.Parser

	mu    sync.Mutex
	used  map[[sha256.Size]byte]time.Time // when each may be forgotten, by the hash of its id
	swept time.Time                       // all that expired by then are forgotten
}

// NewVerifier returns a verifier that has seen no tokens.
func NewVerifier(config VerifierConfig) (*Verifier, error) {
	switch {
	case config.Key.method == nil:
		return nil, errors.New("token: a verifier needs a key")
	case config.Server == "":
		return nil, errors.New("token: a verifier needs the server's name")
	case config.MaxLifetime < 0 || config.Leeway < 0 || config.Capacity < 0:
		return nil, errors.New("token: a verifier's MaxLifetime, Leeway and Capacity cannot be negative")
	}
	config.MaxLifetime = cmp.Or(config.MaxLifetime, 5*time.Minute)
	config.Leeway = cmp.Or(config.Leeway, 5*time.Second)
	config.Capacity = cmp.Or(config.Capacity, 100_000)
	return &Verifier{
		config: config,
		parser: jwt.NewParser(
			jwt.WithValidMethods([]string{config.Key.method.Alg()}),
			jwt.WithStrictDecoding(),
			jwt.WithoutClaimsValidation(), // checkTimes is stricter, and is given the time
		),
		used: map[[sha256.Size]byte]time.Time{},
	}, nil
}

// Verify returns whom a token admits, and uses it up. A token that is refused
// is not used up. Every error wraps one of this package's.
func (v *Verifier) Verify(token string, now time.Time) (Identity, error) {
	c, err := v.parse(token)
	if err != nil {
		return Identity{}, err
	}
	if !slices.Contains(c.Audience, v.config.Server) {
		return Identity{}, ErrWrongServer
	}
	if err := v.checkTimes(c, now); err != nil {
		return Identity{}, err
	}
	if err := v.use(c.ID, c.ExpiresAt.Add(v.config.Leeway), now); err != nil {
		return Identity{}, err
	}
	return c.player(), nil
}

func (c *claims) player() Identity { return Identity{Account: c.Subject, Name: c.Name} }

// parse returns the claims of an authentic token that has all those required.
func (v *Verifier) parse(token string) (*claims, error) {
	if len(token) > MaxSize {
		return nil, fmt.Errorf("%w: it has %d bytes, over the limit of %d", ErrMalformed, len(token), MaxSize)
	}
	c := new(claims)
	_, err := v.parser.ParseWithClaims(token, c, func(*jwt.Token) (any, error) { return v.config.Key.verifying, nil })
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return nil, ErrMalformed
	case err != nil:
		return nil, ErrAltered
	case cmp.Or(c.Version, formatVersion) != formatVersion:
		return nil, fmt.Errorf("%w: its version is %d, not %d", ErrMalformed, c.Version, formatVersion)
	case c.ID == "" || c.IssuedAt == nil || c.ExpiresAt == nil:
		return nil, fmt.Errorf("%w: it needs the claims jti, iat and exp", ErrMalformed)
	}
	if err := c.player().validate(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return c, nil
}

func (v *Verifier) checkTimes(c *claims, now time.Time) error {
	earliest, latest := now.Add(-v.config.Leeway), now.Add(v.config.Leeway)
	switch {
	case !c.ExpiresAt.After(earliest):
		return ErrExpired
	case c.ExpiresAt.Sub(c.IssuedAt.Time) > v.config.MaxLifetime:
		return fmt.Errorf("%w (%v)", ErrTooLongLived, v.config.MaxLifetime)
	case c.IssuedAt.After(latest), c.NotBefore != nil && c.NotBefore.After(latest):
		return ErrNotYetValid
	case c.IssuedAt.Add(v.config.Leeway).Before(v.config.Started.Truncate(time.Second)):
		return fmt.Errorf("%w: it was minted before the server started", ErrExpired)
	}
	return nil
}

// use remembers a token's id. When full it refuses, since forgetting a live
// token would let it be used again.
func (v *Verifier) use(id string, forgetAt, now time.Time) error {
	now = now.Round(0) // tokens live by the wall clock alone
	hash := sha256.Sum256([]byte(id))
	v.mu.Lock()
	defer v.mu.Unlock()
	if now.Sub(v.swept) >= sweepInterval {
		v.swept = now
		maps.DeleteFunc(v.used, func(_ [sha256.Size]byte, at time.Time) bool { return !at.After(now) })
	}
	_, used := v.used[hash]
	switch {
	case !forgetAt.After(v.swept): // the clock has been set back
		return ErrExpired
	case used:
		return ErrReused
	case len(v.used) >= v.config.Capacity:
		return ErrTooMany
	}
	v.used[hash] = forgetAt
	return nil
}

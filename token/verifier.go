package token

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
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
			jwt.WithValidMethods(config.Key.algorithms()),
			jwt.WithStrictDecoding(),
			jwt.WithoutClaimsValidation(), // checkTimes is stricter, and is given the time
		),
		used: map[[sha256.Size]byte]time.Time{},
	}, nil
}

// Checked is a token that was found valid, and has yet to be used up.
type Checked struct {
	Identity
	// ID is the claim "jti". Servers that share their used tokens share this.
	ID string
	// Expires is when the token stops being accepted, leeway included.
	Expires time.Time
	// Claims is the JSON object of all the token's claims, the game's own among them.
	Claims json.RawMessage
}

// Verify returns whom a token admits, and uses it up. A token that is refused
// is not used up. Every error wraps one of this package's.
func (v *Verifier) Verify(token string, now time.Time) (Identity, error) {
	checked, err := v.Check(token, now)
	if err != nil {
		return Identity{}, err
	}
	if err := v.Use(checked, now); err != nil {
		return Identity{}, err
	}
	return checked.Identity, nil
}

// Check is the first half of [Verifier.Verify], for a server that may still turn the
// player away. It uses nothing up, so admit nobody until [Verifier.Use] has succeeded.
func (v *Verifier) Check(token string, now time.Time) (Checked, error) {
	c, text, err := v.parse(token)
	if err != nil {
		return Checked{}, err
	}
	if !slices.Contains(c.Audience, v.config.Server) {
		return Checked{}, ErrWrongServer
	}
	if err := v.checkTimes(c, now); err != nil {
		return Checked{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if forgetAt, used := v.used[sha256.Sum256([]byte(c.ID))]; used && forgetAt.After(now) {
		return Checked{}, ErrReused
	}
	return Checked{Identity: c.player(), ID: c.ID, Expires: c.ExpiresAt.Add(v.config.Leeway), Claims: text}, nil
}

// parse returns the claims of an authentic token that has all those required, and
// their JSON.
func (v *Verifier) parse(token string) (*claims, json.RawMessage, error) {
	if len(token) > MaxSize {
		return nil, nil, fmt.Errorf("%w: it has %d bytes, over the limit of %d", ErrMalformed, len(token), MaxSize)
	}
	var body unreadClaims
	parsed, err := v.parser.ParseWithClaims(token, &body, func(*jwt.Token) (any, error) { return v.config.Key.verifying, nil })
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return nil, nil, ErrMalformed
	case err != nil:
		return nil, nil, ErrAltered
	}
	// RFC 7515, section 4.1.11: an extension that must be understood. None is.
	if _, critical := parsed.Header["crit"]; critical {
		return nil, nil, fmt.Errorf("%w: its header has crit, and no extension is supported", ErrMalformed)
	}
	c, err := readClaims(body.RawMessage)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return c, body.RawMessage, nil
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

// Use uses up a checked token. Of several calls for one token, only the first succeeds.
// A verifier at its Capacity refuses, since forgetting a live token would let it be
// used again.
func (v *Verifier) Use(token Checked, now time.Time) error {
	now = now.Round(0) // tokens live by the wall clock alone
	hash := sha256.Sum256([]byte(token.ID))
	v.mu.Lock()
	defer v.mu.Unlock()
	if now.Sub(v.swept) >= sweepInterval {
		v.swept = now
		maps.DeleteFunc(v.used, func(_ [sha256.Size]byte, at time.Time) bool { return !at.After(now) })
	}
	_, used := v.used[hash]
	switch {
	case !token.Expires.After(v.swept): // it expired after its check, or the clock has been set back
		return ErrExpired
	case used:
		return ErrReused
	case len(v.used) >= v.config.Capacity:
		return ErrTooMany
	}
	v.used[hash] = token.Expires
	return nil
}

package kit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/internal/format/suggest"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/kit/region"
)

// Config sets up a kit. Apart from Content and Level it must be the same on the
// server and its clients.
type Config struct {
	// Content and Level are required on the server. A client may leave them out,
	// and is then sent the server's.
	Content *content.Content
	Level   *level.Level
	// Movement, if set, replaces [movement.DefaultConfig].
	Movement *movement.Config

	// Actions and Conditions implement the content's custom ones, by name. They run
	// in steps, on clients too, so they must keep to the rules for steps.
	Actions    map[string]func(e Effect, a *content.Action)
	Conditions map[string]func(e Effect, c *content.Condition) bool
	// RegionActions implement the level's custom actions, by name. They run on the
	// server alone, once for each crossing or tick of a stay.
	RegionActions map[string]func(c Character, r *level.Region)
	// LootSpawned is told of new [Loot], and LootTaken of loot that a character has picked
	// up, just before it is removed. Both run on the server.
	LootSpawned func(w *foretick.World, loot foretick.EntityID)
	LootTaken   func(c Character, loot foretick.EntityID)
	// DropLifetime is how long what falls from a drop table stays. The default is 2 minutes.
	DropLifetime time.Duration

	// CastQueue keeps a player's press that comes at most this long before its cast could
	// start, and starts it then. With none, such a press is refused.
	CastQueue time.Duration
	// Refusals turns on the [Refused] event for abilities that have no Target.
	Refusals bool
	// FavourShooter lets a player who has been pushed or slowed, and has not heard of it yet,
	// cast from where its client has it. That may be only as far from its true place as
	// it was displaced, and not behind a wall. Only the server needs it.
	FavourShooter bool
	// PlatformsStopShots makes platforms cover from shots and sight, as doors are.
	PlatformsStopShots bool

	// Earshot is how far a hidden character's [Cast], [Shot] and [Death] are heard, as
	// client.Sound. Of a shot that is only the ability. Only the server needs it.
	Earshot float64

	// RespawnAtHome brings every monster back at its home, and not at a spawn point.
	RespawnAtHome bool
	// SleepDistance, if set, lets an idle monster sleep while no player is that near. It should
	// be above the range from which monsters are seen, which is 50 m.
	SleepDistance float64
	// ChooseFoe, if set, has the last word on each tick on whom a monster or a pet fights.
	// It is given the kit's own choice. Zero is nobody. Only the server calls it.
	ChooseFoe func(s foretick.Step, c Character, chosen foretick.EntityID) foretick.EntityID
	// ChooseAbility likewise names what one starts against its foe, or nothing. The kit
	// still walks, aims and holds, and starts only what is allowed.
	ChooseAbility func(s foretick.Step, c, foe Character, chosen string) string
	// NavCache names a folder in which a server keeps the navigation meshes of creatures
	// with a brain. With none, each kit builds its own.
	NavCache string

	// MaxObjects caps the ability objects of a world. The default is 4,096.
	MaxObjects int
	// MaxPerCast caps what one spawn can fork and multiply into. The default is 256.
	MaxPerCast int
	// Verdicts turns on the [Verdict] event.
	Verdicts bool
	// ListenerFailed is told of a [Listener] that panicked. Without it the panic
	// stops the world, once the other listeners have run.
	ListenerFailed func(error)
	// Warn is told on the server of what the kit could not do as it was asked, and
	// carried on from. A world tells it of each thing once. The default logs it.
	Warn func(error)
}

// Kit is the rules of characters. One Kit serves any number of worlds.
type Kit struct {
	config Config
	mover  *movement.Mover
	atlas  atlas
	// spawnPet and spawnMonster make characters with the game's own state type.
	spawnPet, spawnMonster func(*foretick.World, SpawnOptions) (Character, error)
	// spawnLoot does the same for loot, if the game has declared its kind.
	spawnLoot func(*foretick.World, Loot) foretick.EntityID
}

// New checks a configuration, and reports every mistake in it.
func New(config Config) (*Kit, error) {
	config.MaxObjects = cmp.Or(config.MaxObjects, 4096)
	config.MaxPerCast = cmp.Or(config.MaxPerCast, 256)
	config.DropLifetime = cmp.Or(config.DropLifetime, 2*time.Minute)
	measures := movement.DefaultConfig()
	if config.Movement != nil {
		measures = *config.Movement
	}
	mover, err := movement.New(measures)
	k := &Kit{config: config, mover: mover, spawnPet: spawnZero[State], spawnMonster: spawnZero[State]}
	faults := []error{err}
	if config.MaxObjects < 0 || config.MaxPerCast < 0 || config.MaxPerCast > 1<<16 {
		faults = append(faults, errors.New("MaxObjects must be positive, and MaxPerCast from 1 to 65,536"))
	}
	if config.CastQueue < 0 || config.DropLifetime < 0 {
		faults = append(faults, errors.New("CastQueue and DropLifetime must not be negative"))
	}
	if config.SleepDistance < 0 || !finite(config.SleepDistance) {
		faults = append(faults, errors.New("SleepDistance must be finite, and not negative"))
	}
	if config.Content != nil {
		faults = append(faults, k.checkCustom(config.Content))
		if config.Level != nil {
			faults = append(faults, k.checkRegions(config.Level, config.Content), checkMarkers(config.Level, config.Content))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, fmt.Errorf("kit: %w", err)
	}
	if err := k.survey(); err != nil {
		return nil, fmt.Errorf("kit: %w", err)
	}
	return k, nil
}

func (k *Kit) checkCustom(c *content.Content) error {
	var faults []error
	for _, name := range c.CustomActions.Names() {
		if k.config.Actions[name] == nil {
			faults = append(faults, fmt.Errorf("custom action %q has no code: add it to Config.Actions", name))
		}
	}
	for _, name := range c.CustomConditions.Names() {
		if k.config.Conditions[name] == nil {
			faults = append(faults, fmt.Errorf("custom condition %q has no code: add it to Config.Conditions", name))
		}
	}
	return errors.Join(faults...)
}

// Declarations returns what a game with the kit must declare besides the kinds of
// its characters: the content and the level, platforms, regions, ability objects
// and events.
func (k *Kit) Declarations() foretick.Group {
	asset := foretick.Asset[*rules]{Name: "content", Decode: k.load}
	if k.config.Content != nil {
		asset.Data = k.config.Content.Encode()
	}
	return foretick.Group{
		asset, movement.LevelAsset(k.config.Level), movement.PlatformKind(), region.Declarations(), objectKind(), events(k.config.Earshot),
		foretick.Lint(k.lint),
	}
}

// rules is a kit together with the content that a world runs on.
type rules struct {
	*Kit
	*content.Content
	graph  attribute.Graph
	breeds []breed
	// No hitbox is taken to reach further than girth from its character's axis.
	girth float64
	// cover is what stops shots and sight.
	cover movement.Solids
	// resources holds the attribute of each pool, and regeneration its rate.
	resources    []content.Index
	regeneration [content.MaxResources]float64

	runSpeed, sprintSpeed, jumpSpeed, gravity content.Index
	attackSpeed, castSpeed, cooldownReduction content.Index
}

func (k *Kit) load(data []byte) (*rules, error) {
	c, err := content.Decode(data)
	if err != nil {
		return nil, err
	}
	index := c.Attributes.Index
	r := &rules{
		Kit: k, Content: c, graph: attribute.NewGraph(&c.Attributes),
		resources: []content.Index{index(content.Health), index(content.Mana), index(content.Stamina)},
		runSpeed:  index(content.RunSpeed), sprintSpeed: index(content.SprintSpeed),
		jumpSpeed: index(content.JumpSpeed), gravity: index(content.Gravity),
		attackSpeed: index(content.AttackSpeed), castSpeed: index(content.CastSpeed),
		cooldownReduction: index(content.CooldownReduction),
	}
	r.breeds, r.cover = k.breedsOf(c), movement.Triangles|movement.Doors
	for _, b := range r.breeds {
		const limbs = 1.7 // for a game's own hitboxes
		r.girth = max(r.girth, b.mover.Config().Radius+limbs)
	}
	if k.config.PlatformsStopShots {
		r.cover |= movement.Platforms
	}
	for i, a := range c.Attributes.All() {
		if a.Resource && !slices.Contains(r.resources, i) {
			r.resources = append(r.resources, i)
		}
	}
	for pool, i := range r.resources {
		r.regeneration[pool] = c.Attributes.At(i).Regeneration
	}
	return r, k.checkCustom(c)
}

func rulesOf(w *foretick.World) *rules { return foretick.Loaded[*rules](w) }

// ContentOf returns the content that a world runs on. A client has it once it has
// joined.
func ContentOf(w *foretick.World) *content.Content { return rulesOf(w).Content }

// pool returns the place of a resource among a character's pools, or -1.
func (r *rules) pool(name string) int { return slices.Index(r.resources, r.Attributes.Index(name)) }

// ErrUnknown is wrapped by the error for a name that the content lacks.
var ErrUnknown = errors.New("not in the content")

// lookUp returns the index of a name that a game has supplied.
func lookUp[T any](table *content.Table[T], what, name string) (content.Index, error) {
	if i := table.Index(name); i != 0 {
		return i, nil
	}
	if meant := suggest.Nearest(name, table.Names()); meant != "" {
		return 0, fmt.Errorf("%s %q is %w; did you mean %q?", what, name, ErrUnknown, meant)
	}
	return 0, fmt.Errorf("%s %q is %w", what, name, ErrUnknown)
}

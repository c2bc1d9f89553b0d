package sim

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"

	"github.com/foretick/foretick/dmath"
)

// The id of an entity spawned in a step is worked out alike by server and
// client. From the top: a marker bit, a hash of the parent and the tick, the
// number of the child, and the low bits of its kind, so that a wrong guess at
// the kind names another entity. All other ids count up from 1.
const (
	// IDBits is the width of an id.
	IDBits = 53
	// Derived marks an id that was worked out in a step.
	Derived EntityID = 1 << (IDBits - 1)

	kindBits  = 6
	childBits = 10
)

// Spawning describes a new entity.
type Spawning struct {
	Kind          *Kind
	Owner, Driver PlayerID
	// Team, if set, stands in for that of the parent or the owner.
	Team Team
	// Lifetime, if positive, is how many ticks it steps.
	Lifetime Ticks
	// Unpredicted leaves the spawn to the server.
	Unpredicted bool
	// Parent, if set, stands in for the entity whose step is running.
	Parent EntityID
}

// Spawn makes an entity. A client makes it only if it would predict it, and
// otherwise returns the id that the server will use, or zero if it cannot know.
func Spawn[S any](w *World, s Spawning, state S) EntityID {
	return w.SpawnWith(s, func(v Value) { *As[S](v) = state })
}

// SpawnWith is [Spawn] without the state's type. Fill must set the whole state.
func (w *World) SpawnWith(s Spawning, fill func(state Value)) EntityID {
	header := Header{Owner: s.Owner, Driver: s.Driver, Policy: s.Kind.Policy}
	if s.Lifetime > 0 {
		header.Mortal, header.Expiry = true, w.tick.Add(s.Lifetime)
	}
	parent := w.running.entity
	if s.Parent != 0 {
		parent = w.byID[s.Parent] // it may have been removed on this tick
		if parent != nil && parent.Mode&Live == 0 {
			return 0
		}
		if parent != w.running.entity {
			w.Wake(parent) // since its generator is drawn from
		}
	}
	header.Team = w.startingTeam(&s, parent)
	var id EntityID
	switch {
	case parent != nil && !s.Unpredicted:
		id, header.Rand = w.childID(parent, s.Kind), dmath.NewRand(parent.Rand.Uint64())
	case w.IsServer():
		w.lastID++
		id, header.Rand = w.lastID, secretRand(w.setup.Seed, w.lastID)
	default:
		return 0
	}
	if !w.IsServer() && !w.machine.Predicts(w.setup.Self, id, &header) {
		return id
	}

	e := w.byID[id] // found when a replay makes the same spawn again
	if e != nil && e.Alive {
		return id
	}
	var previous Value
	if e == nil {
		e = w.Add(s.Kind, id, w.tick)
		if e.used && s.Kind.OnReuse != nil {
			previous = w.previous[s.Kind.Index]
			previous.Set(e.State)
		}
	}
	e.Alive, e.Mode, e.Header = true, Live, header
	fill(e.State)
	if parent != nil {
		e.Sight = parent.Sight
	}
	w.machine.Spawned(e)
	if w.tracer != nil {
		w.tracer.Touch(e, true)
	}
	if previous != nil {
		w.within(e, "OnReuse", func() { s.Kind.OnReuse(w, e, previous) })
	}
	return id
}

func (w *World) childID(parent *Entity, k *Kind) EntityID {
	if parent.spawnedIn != w.run {
		parent.spawnedIn, parent.children = w.run, 0
	}
	for {
		n := parent.children
		parent.children++
		family := mix(mix(uint64(parent.ID)) + uint64(w.tick.Sub(w.setup.Start))<<20 + uint64(n>>childBits))
		child := family<<childBits | uint64(n%(1<<childBits))
		id := EntityID(child<<kindBits|uint64(k.Index%(1<<kindBits)))%Derived | Derived
		// A client that knows the id is making that spawn again.
		if other := w.byID[id]; other == nil || !w.IsServer() && other.Kind == k {
			return id
		}
	}
}

// secretRand derives an entity's generator from the world's seed. Its owner is sent
// the result, and must not be able to work back from it to anyone else's.
func secretRand(seed uint64, id EntityID) dmath.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(id))
	return dmath.NewRand(rand.NewChaCha8(key).Uint64())
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Remove ends an entity. On a client it does nothing to one that is not Live.
func (w *World) Remove(e *Entity) {
	if e == nil || !e.Alive || e.Mode&Live == 0 {
		return
	}
	w.Wake(e)
	e.Alive = false
	if e.Kind.OnRemove != nil {
		w.within(e, "OnRemove", func() { e.Kind.OnRemove(w, e) })
	}
}

// SetOwner hands an entity over. It joins its new owner's team, unless that is the server.
func (w *World) SetOwner(e *Entity, owner, driver PlayerID) {
	if e == nil {
		return
	}
	if owner != e.Owner || driver != e.Driver {
		w.Wake(e)
	}
	previous := e.Owner
	e.Owner, e.Driver = owner, driver
	w.OwnersChanged()
	if owner != 0 && owner != previous {
		w.SetTeam(e, w.PlayerTeam(owner))
	}
	if previous != owner && e.Kind.OnOwner != nil && e.Mode&Live != 0 {
		w.within(e, "OnOwner", func() { e.Kind.OnOwner(w, e, previous) })
	}
}

// ErrNoEntity is returned for an id that names no living entity.
var ErrNoEntity = errors.New("no such entity")

// SetPolicy changes what clients do with an entity.
func (w *World) SetPolicy(e *Entity, p Policy) error {
	if e == nil {
		return ErrNoEntity
	}
	if err := e.Kind.Allows(p); err != nil {
		return err
	}
	e.Policy = p
	return nil
}

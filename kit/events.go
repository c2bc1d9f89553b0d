package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
)

// Cast is raised on a character when a cast of an Ability, or the use of an Item,
// starts or ends. One that takes no time only completes.
//
//foretick:gen
type Cast struct {
	Ability, Item content.Index
	Stage         CastStage `foretick:"bits=2"`
}

// CastStage is how far a cast has got.
type CastStage uint8

// The stages of a cast.
const (
	Completed CastStage = iota
	Started
	Cancelled
)

// Shot is raised on a caster whose ability strikes at once: for each body struck,
// or once with no Target if there was none. A channel raises it for its first
// shot and then every 200 ms.
//
//foretick:gen
type Shot struct {
	Ability content.Index
	Target  foretick.EntityID
	From    dmath.Vec3 `foretick:"step=0.05"`
	// Path leads from there to the hit, or to where the shot ended.
	Path dmath.Vec3 `foretick:"step=0.05"`
	// Head means that it struck the target's head.
	Head bool `foretick:"added"`
}

// Impact is raised when an [Object] strikes a body, or scenery if there is no
// Target. It is raised on the caster, or on the object once the caster is gone.
//
//foretick:gen
type Impact struct {
	Ability content.Index
	Target  foretick.EntityID
	Point   dmath.Vec3 `foretick:"step=0.05"`
	// Last means that the hit ended the object.
	Last bool
	// Head means that it struck the target's head.
	Head bool `foretick:"added"`
}

// Verdict tells a shooter, if [Config.Verdicts] is set, of each body that a shot or
// object struck, or that it ended with none. A predicted verdict is confirmed
// only by one with the same Serial and Target.
//
//foretick:gen
type Verdict struct {
	Ability content.Index
	// Serial tells the shot or object from the caster's others.
	Serial uint32
	Target foretick.EntityID
	// Seen is the target or, for an instant shot that missed, the selected one.
	// Position is where the rewound view had it, at Time.
	Seen     foretick.EntityID
	Position dmath.Vec3
	Time     foretick.Time
}

// ReportKind says what a number stands for.
type ReportKind uint8

// The kinds of report.
const (
	DirectDamage ReportKind = iota
	DirectHealing
	PeriodicDamage
	PeriodicHealing
)

// Report is raised by the server on a character, for all the hits of one source,
// kind and damage type that it took in a tick. Past 8 reports, the rest of the
// tick's hits are summed by kind alone, with no Source.
//
//foretick:gen
type Report struct {
	Source     foretick.EntityID
	Kind       ReportKind `foretick:"bits=2"`
	DamageType content.Index
	Amount     uint32
	Hits       uint16
}

// Dealt is raised on a player's character, for that player alone, when it directly
// damages or heals. It is predicted, so it comes a round trip before the [Report].
// Package numbers pairs the two.
//
//foretick:gen
type Dealt struct {
	Target     foretick.EntityID
	Kind       ReportKind `foretick:"bits=2"`
	DamageType content.Index
	Amount     uint32
	// Head means that it was a head shot.
	Head bool `foretick:"added"`
}

// BuffChange is raised on a character that has gained a buff, or lost it.
//
//foretick:gen
type BuffChange struct {
	Buff content.Index
	Lost bool
}

// HiddenBuffChange is a [BuffChange] of a hidden buff, for the owner alone.
//
//foretick:gen
type HiddenBuffChange struct {
	Buff content.Index
	Lost bool
}

// Death is raised by the server on a character that has died.
//
//foretick:gen
type Death struct {
	// Killer is the master if a pet struck the blow, and zero if nobody did.
	Killer foretick.EntityID
	// Head means that the blow was a head shot.
	Head bool `foretick:"added"`
}

// Revival is raised on a character that has been revived.
//
//foretick:gen
type Revival struct{ Reviver foretick.EntityID }

// Overflow is raised by the server, at most once a second, when an ability would
// have passed [Config.MaxObjects] or [Config.MaxPerCast].
//
//foretick:gen
type Overflow struct{ Ability content.Index }

// events declares the kit's events. A confirmation may differ from its prediction
// in amounts, places and reasons.
func events(earshot float64) foretick.Group {
	return foretick.Group{
		foretick.Event[Cast]{Name: "cast", Earshot: earshot},
		foretick.Event[Shot]{
			Name: "shot", Same: func(a, b *Shot) bool { return a.Ability == b.Ability && a.Target == b.Target },
			Earshot: earshot, Muffle: func(s *Shot) { *s = Shot{Ability: s.Ability} },
		},
		foretick.Event[Impact]{Name: "impact", Same: func(a, b *Impact) bool { return a.Ability == b.Ability && a.Target == b.Target }},
		foretick.Event[Verdict]{Name: "verdict", Private: true, Same: func(a, b *Verdict) bool { return a.Serial == b.Serial && a.Target == b.Target }},
		foretick.Event[Report]{Name: "report"},
		foretick.Event[Dealt]{Name: "dealt", Private: true, Same: func(a, b *Dealt) bool { return a.Target == b.Target && a.Kind == b.Kind }},
		foretick.Event[BuffChange]{Name: "buff"},
		foretick.Event[HiddenBuffChange]{Name: "hidden buff", Private: true},
		foretick.Event[Death]{Name: "death", Earshot: earshot},
		foretick.Event[Revival]{Name: "revival"},
		foretick.Event[Overflow]{Name: "overflow"},
		foretick.Event[Refused]{Name: "refused", Private: true, Same: func(a, b *Refused) bool { return a.Ability == b.Ability }},
	}
}

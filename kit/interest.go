package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/ability"
)

// What a character scores in a viewer's ranking, besides up to 50 for being near.
const (
	combatScore = 120
	partyScore  = 60
	guildScore  = 30
)

const (
	// engagementMargin lets a character close in between two reviews, and still be drawn
	// on the view clock when it comes within reach.
	engagementMargin                = 10
	leastEngagement, mostEngagement = 40, 100

	// standingRadius is how near an object that stands still must be to matter.
	standingRadius = 5
)

// Interest returns the streaming and the levels of detail that suit characters. A game
// may adjust it, and assigns it to [foretick.Game.Interest].
//
// Each player is sent the 40 characters that matter most: the selected target and the
// party, then those in combat, of the guild, and near.
func Interest() foretick.Interest {
	return foretick.Interest{
		Engagement: engagement,
		Streaming:  &foretick.Streaming{Rank: rank},
		Detail:     &foretick.Detail{},
	}
}

func rank(w *foretick.World, viewer, other foretick.EntityID) (score float64, pinned bool) {
	them, ok := foretick.Get[StateHolder](w, other)
	if !ok {
		return 0, false
	}
	theirs := them.KitState()
	if theirs.InCombat {
		score += combatScore
	}
	me, ok := foretick.Get[StateHolder](w, viewer)
	if !ok {
		return score, false
	}
	mine := me.KitState()
	if mine.Guild != 0 && mine.Guild == theirs.Guild {
		score += guildScore
	}
	if mine.Party != 0 && mine.Party == theirs.Party {
		return score + partyScore, true
	}
	return score, other == mine.backstage.target
}

func engagement(w *foretick.World, viewer foretick.EntityID) float64 {
	longest := 0.0
	if c, ok := Find(w, viewer); ok {
		for _, known := range c.Abilities {
			longest = max(longest, c.rules.rangeOf(known))
		}
	}
	return dmath.Clamp(longest+engagementMargin, leastEngagement, mostEngagement)
}

// rangeOf returns how far from its caster an ability can strike.
func (r *rules) rangeOf(known Known) float64 {
	spell, ok := ability.Resolve(known, r.Content)
	switch {
	case !ok:
		return 0
	case spell.Speed > 0 && spell.Lifetime == 0:
		return mostEngagement
	}
	return max(spell.Definition.Range, spell.Definition.Reach+float64(spell.Speed*spell.Lifetime.Seconds()))
}

// tie keeps an object from those who are not sent its caster, unless the caster has
// selected them or it stands beside them.
func (o *Object) tie() foretick.Tie {
	tie := foretick.Tie{To: o.Caster, Target: o.frozen.target}
	if o.Stride == 0 {
		tie.Radius = standingRadius
	}
	return tie
}

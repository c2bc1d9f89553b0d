package interest

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// blindPatience is how long a player may be without a first viewpoint before it is reported.
const blindPatience = 3 * time.Second

// Warnings calls warn for each viewer that has begun to miss entities through no choice
// of the game's. It is called between ticks, and tells of each trouble once for a connection.
func (x *Index) Warnings(warn func(player sim.PlayerID, trouble string)) {
	if !x.troubled.Swap(false) {
		return
	}
	for _, v := range x.viewers {
		if v.leftOut > 0 && !v.toldFull {
			v.toldFull = true
			warn(v.Player, fmt.Sprintf("a player has more than %d entities in range, and is not sent the rest: give kinds a shorter Range", protocol.MaxSlots))
		}
		if x.longBlind(v) && !v.toldBlind {
			v.toldBlind = true
			warn(v.Player, "a player has no viewpoint, so it is sent no entity of a kind with a Range: spawn it an entity with a Pose, or set Interest.Viewpoint")
		}
	}
}

// longBlind reports whether a viewer has long had nowhere to see from, in a world where
// that matters.
func (x *Index) longBlind(v *Viewer) bool {
	waited := x.scene.Ticks-v.added > uint64(x.world.Setup().Rate.Ticks(blindPatience))
	return !v.placed && waited && slices.ContainsFunc(x.living.grids, func(g grid.Grid) bool { return len(g.Sorted()) > 0 })
}

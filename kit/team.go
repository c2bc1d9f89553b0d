package kit

// A character whose entity is in one of the world's teams fights on the side with that
// number. That lasts as long as the world, so it is neither saved nor exported.

// enlist puts the character on the side of its entity's team, if that is in one.
func (c Character) enlist() {
	if team := c.w.TeamOf(c.ID); team != 0 {
		c.Team = uint8(team)
	}
}

// changeSides follows a change of the entity's team.
func (c Character) changeSides() {
	c.Team = c.creatureTeam()
	c.enlist()
}

// lastingTeam returns the side that the character takes to another world.
func (c Character) lastingTeam() uint8 {
	if c.w.TeamOf(c.ID) != 0 {
		return c.creatureTeam()
	}
	return c.Team
}

func (c Character) creatureTeam() uint8 {
	if d := c.rules.Creatures.At(c.Creature); d != nil {
		return uint8(d.Team)
	}
	return 0
}

package content

// Warnings lists what the content allows but probably does not mean. Their positions
// count in the order of indices.
func (c *Content) Warnings() Faults {
	found := &checker{Content: c}
	for i, a := range c.Abilities.All() {
		if a.makesObject() && a.Lifetime == 0 {
			found.definition(AbilitySection, a.Name, int(i)-1).at("lifetime").endless(a)
		}
	}
	for i, creature := range c.Creatures.All() {
		s := found.definition(CreatureSection, creature.Name, int(i)-1)
		for _, base := range creature.Bases {
			if low, high := c.Attributes.Named(base.Attribute).Limits(); base.Value < low || base.Value > high {
				s.at("bases."+base.Attribute).fail("is %d, and the attribute is clamped to between %d and %d", base.Value, low, high)
			}
		}
	}
	return found.faults
}

func (s site) endless(a *Ability) {
	until := "until something strikes it"
	if a.Speed > 0 {
		until = "until it strikes something or is well outside the level"
	}
	s.fail("is missing, so each object lasts %s, and counts towards the most that a world holds: give it one", until)
}

func (a *Ability) onSelf() bool { return a.Spawn == "" || a.Spawn == Self }

func (a *Ability) makesObject() bool { return !a.onSelf() && (a.Reach <= 0 || a.Spawn == AimedPoint) }

// Limits returns the lowest and the highest value that the attribute can have.
func (a *Attribute) Limits() (low, high int) {
	if a.Clamp {
		return a.Min, a.Max
	}
	return -MaxNumber, MaxNumber
}

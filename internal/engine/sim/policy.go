package sim

// Policy says what a client does with an entity. The root package describes each.
type Policy uint8

// The policies.
const (
	IfDriven Policy = iota
	Full
	Relay
	Soft
	IfOwned
	Interpolated
)

func (p Policy) String() string {
	if p > Interpolated {
		return "unknown policy"
	}
	return [...]string{"IfDriven", "Full", "Relay", "Soft", "IfOwned", "Interpolated"}[p]
}

// Role resolves a policy for one player, to Full, Relay, Soft or Interpolated.
func Role(p Policy, h *Header, player PlayerID) Policy {
	switch {
	case p == IfDriven && h.Driver == player, p == IfOwned && h.Owner == player:
		return Full
	case p == IfDriven:
		return Interpolated
	case p == IfOwned:
		return Relay
	}
	return p
}

// Ahead reports whether an entity in this role runs ahead of the server.
func Ahead(role Policy) bool { return role == Full || role == Soft }

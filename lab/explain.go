package lab

import (
	"github.com/foretick/foretick/client"
)

// keptExplanations is how many of each cause a report holds in full.
const keptExplanations = 10

// Explain has every player, present or future, explain its wrong predictions. They
// are then counted in the [Report], and passed to listen unless that is nil. The
// server's summaries add a few bytes to each frame.
func (l *Lab) Explain(listen func(*Player, client.Explanation)) {
	if listen == nil {
		listen = func(*Player, client.Explanation) {}
	}
	l.onExplain = append(l.onExplain, listen)
	for _, p := range l.players {
		p.Client.SetExplain(p.explained)
	}
}

func (p *Player) explained(x client.Explanation) {
	t := &p.lab.tally
	if t.causes == nil {
		t.causes = map[client.Cause]uint64{}
	}
	if t.causes[x.Cause]++; t.causes[x.Cause] <= keptExplanations {
		t.explanations = append(t.explanations, x)
	}
	if p.explain != nil {
		p.explain(x)
	}
	for _, listen := range p.lab.onExplain {
		listen(p, x)
	}
}

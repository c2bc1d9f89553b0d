package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/lab"
)

// Opening is how every report starts.
const Opening = `<!doctype html>
<meta name="generator" content="Foretick lab report">`

//go:embed page.html
var pageTemplate string

// leastShare is the percentage of all bytes that earns a field a row of its own.
const leastShare = 1

type page struct {
	Title   string
	Report  lab.Report
	Blamed  uint64
	Tiles   []tile
	Charts  []chart
	Traffic []row
	// Explained counts all of which the report holds the first few.
	Explained uint64
}

type tile struct{ Value, Label string }

// row is a line of the table of bytes: a kind, or under it one of its fields.
type row struct {
	Name  string
	Field bool
	// Bytes is for each client and second, and Share a percentage of all.
	Bytes, Share float64
}

// Write writes the page for the run so far.
func (r *Run) Write(out io.Writer, title string) error {
	t, err := template.New("").Funcs(template.FuncMap{"number": number}).Parse(Opening + "\n" + pageTemplate)
	if err != nil {
		return err
	}
	if r.open[roundTrip].count > 0 {
		r.closeSample()
	}
	figures := r.lab.Report()
	p := page{Title: title, Report: figures, Blamed: figures.Causes[client.CauseRules], Tiles: r.tiles(figures), Charts: r.charts(), Traffic: r.traffic(figures)}
	for _, count := range figures.Causes {
		p.Explained += count
	}
	return t.Execute(out, p)
}

func (r *Run) total(q quantity) (g gauge) {
	for i := range r.samples {
		g.merge(r.samples[i][q])
	}
	return g
}

func (g gauge) mean() float64 { return g.sum / g.count }

func (g gauge) highest() float64 {
	if g.count == 0 {
		return math.NaN()
	}
	return g.most
}

func (r *Run) tiles(f lab.Report) []tile {
	share := func(part, whole float64) string {
		if whole == 0 {
			return "–"
		}
		return number(100*part/whole) + "%"
	}
	trips := r.total(roundTrip)
	return []tile{
		{number(trips.sum/max(trips.count, 1)) + " ms", "round trip"},
		{share(float64(f.Corrections), float64(f.ClientTicks)), fmt.Sprintf("of ticks corrected a player's own entity (%d)", f.Corrections)},
		{share(float64(f.LateInputs), float64(f.ClientTicks)), fmt.Sprintf("of inputs late (%d)", f.LateInputs)},
		{share(f.Extra["shots_agreed"], f.Extra["shots"]), fmt.Sprintf("of %.0f shots agreed (%.0f more withdrawn)", f.Extra["shots"], f.Extra["shots_withdrawn"])},
		{number(f.DownBytesPerClientSecond) + " B/s", "sent to each client"},
		{number(f.UpBytesPerClientSecond) + " B/s", "sent by each client"},
	}
}

func (r *Run) series(name, class string, q quantity, value func(gauge) float64) series {
	s := series{Name: name, Class: class}
	for i := range r.samples {
		s.values = append(s.values, value(r.samples[i][q]))
	}
	return s
}

func (r *Run) charts() []chart {
	span := r.span.Seconds()
	plot := func(title, unit, note string, q quantity, withHighest bool, empty string) chart {
		c := chart{Title: title, Unit: unit, Note: note, Series: []series{r.series("mean", "mean", q, gauge.mean)}}
		if withHighest {
			c.Series = slices.Insert(c.Series, 0, r.series("highest", "highest", q, gauge.highest))
		}
		if r.total(q).count == 0 {
			c.Empty = empty
		}
		return c.drawLines(span)
	}
	const idle, exact = "No client was playing.", "Every prediction was right."
	rate := func(g gauge) float64 { return g.count / span }
	corrections := chart{
		Title: "Wrong predictions", Unit: "a second", Note: "Of any entity, a player's own or not, over all clients, by cause.",
		Series: []series{r.series("input", "input", byInput, rate), r.series("world", "world", byWorld, rate), r.series("rules", "rules", byRules, rate)},
	}
	if r.total(size).count == 0 {
		corrections.Empty = exact
	}
	var shots gauge
	soFar := func(g gauge) float64 {
		shots.merge(g)
		return shots.mean()
	}
	hits := chart{
		Title: "Hit agreement", Unit: "%", Note: "Shots on which the server's verdict was the shooter's.",
		Series: []series{r.series("at the time", "highest", agreement, gauge.mean), r.series("so far", "mean", agreement, soFar)},
	}
	if shots.count == 0 {
		hits.Empty = "The game counted no shots."
	}
	return []chart{
		corrections.drawBars(span),
		plot("Size of corrections", "world units", "From the predicted position to the verified one.", size, true, exact),
		hits.drawLines(span),
		plot("Round trip", "ms", "As the clients measure it.", roundTrip, true, idle),
		plot("Lead", "ticks", "Prediction ahead of the newest frame.", lead, true, idle),
		plot("Input wait", "ticks", "From arrival at the server to use.", inputWait, false, "No input arrived in time."),
		plot("Interpolation delay", "ticks", "How far the view trails the newest frame.", delay, true, idle),
	}
}

// traffic lists the kinds, each with its fields, and what is not state, largest first. With
// what was lost they add up to the bytes sent.
func (r *Run) traffic(f lab.Report) []row {
	received, all := 8*int(r.received()-r.bytesBefore), 8*int(r.lab.Server.Stats().BytesOut-r.sentBefore)
	if all == 0 {
		return nil
	}
	rowOf := func(name string, field bool, bits int) row {
		share := float64(bits) / float64(all)
		return row{name, field, share * f.DownBytesPerClientSecond, 100 * share}
	}
	largestFirst := func(a, b row) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) }

	var kinds [][]row
	rest := received
	for kind, fields := range r.bits {
		var rows []row
		sum := 0
		for name, bits := range fields {
			rows, sum = append(rows, rowOf(nameOf(name, fields), true, bits)), sum+bits
		}
		slices.SortFunc(rows, largestFirst)
		kinds, rest = append(kinds, append([]row{rowOf(kind.Name, false, sum)}, shorten(rows)...)), rest-sum
	}
	kinds = append(kinds, []row{rowOf("headers, events, messages and summaries", false, max(rest, 0))})
	if lost := all - received; lost != 0 {
		name := "lost, or still on the way"
		if lost < 0 {
			name = "less what arrived twice, or was sent earlier"
		}
		kinds = append(kinds, []row{rowOf(name, false, lost)})
	}
	slices.SortFunc(kinds, func(a, b []row) int { return largestFirst(a[0], b[0]) })
	return slices.Concat(kinds...)
}

// nameOf labels a path. The bits of a struct or list itself say what in it changed.
func nameOf(path string, fields map[string]int) string {
	if path == "" {
		return "(what changed)"
	}
	for other := range fields {
		if strings.HasPrefix(other, path+".") {
			return path + " (what changed)"
		}
	}
	return path
}

// shorten gathers the small fields at the end of some rows into one.
func shorten(rows []row) []row {
	kept := slices.IndexFunc(rows, func(r row) bool { return r.Share < leastShare })
	if kept < 0 || kept == len(rows)-1 {
		return rows
	}
	others := row{Name: fmt.Sprintf("(%d small fields)", len(rows)-kept), Field: true}
	for _, r := range rows[kept:] {
		others.Bytes, others.Share = others.Bytes+r.Bytes, others.Share+r.Share
	}
	return append(rows[:kept], others)
}

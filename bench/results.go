package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

const peerCaveat = "Colyseus runs on its ws transport. Its faster uWebSockets transport was not measured."

// run is the measurement of one server. A figure that does not apply is zero.
type run struct {
	name     string
	players  int
	tickRate float64
	// micros is CPU time, and up and down are bytes before encryption and framing. All
	// are for one client and tick.
	micros, up, down float64
	visible          float64
	// memory is the bytes that each client adds to the resident size.
	memory float64

	// fault says why the run does not count as holding the rate. LoadLimited means that
	// the server kept up, so that the bots' core is the likelier cause.
	fault       string
	loadLimited bool
}

func (r run) coreShare() float64 { return r.micros * float64(r.players) * r.tickRate / 1e6 }

func (r run) bytesPerVisible() float64 {
	if r.visible == 0 {
		return 0
	}
	return r.down / r.visible
}

type results struct {
	foretick, batched, plain, colyseus run
	// trials holds the runs of the search, which starts with foretick.
	trials []run
}

func (r *results) rows() []run {
	return slices.DeleteFunc([]run{r.colyseus, r.foretick, r.plain, r.batched}, func(r run) bool { return r.players == 0 })
}

// most says how many players the search found one core to hold.
func (r *results) most() string {
	var best, bound run
	for _, t := range r.trials {
		if t.fault == "" && t.players > best.players {
			best = t
		} else if t.fault != "" && (bound.players == 0 || t.players < bound.players) {
			bound = t
		}
	}
	switch {
	case best.players == 0:
		return "No run held 30 Hz with nothing shed. Is the machine idle?"
	case bound.players == 0 || bound.loadLimited:
		return fmt.Sprintf("One core holds at least %d players at 30 Hz with nothing shed, and is then %.0f%% busy.", best.players, 100*best.coreShare())
	}
	return fmt.Sprintf("One core holds %d players at 30 Hz with nothing shed, and not %d.", best.players, bound.players)
}

func (r *results) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Server\tPlayers\tTicks/s\tCPU µs\tBytes up\tBytes down\tVisible\tBytes/visible\tKB/client\tFault")
	for _, row := range r.rows() {
		fmt.Fprintf(table, "%s\t%d\t%.1f\t%.1f\t%.0f\t%.0f\t%s\t%s\t%s\t%s\n", row.name, row.players, row.tickRate, row.micros, row.up, row.down,
			optional("%.1f", row.visible), optional("%.2f", row.bytesPerVisible()), optional("%.0f", row.memory/1000), cmp.Or(row.fault, "-"))
	}
	fmt.Fprintln(table, "\nCPU and bytes are for one client and tick. Foretick's CPU is:")
	for _, row := range r.rows() {
		if row != r.foretick {
			fmt.Fprintf(table, "  %.2f times\t%s\n", r.foretick.micros/row.micros, row.name)
		}
	}
	if r.colyseus.players > 0 {
		fmt.Fprintln(table, peerCaveat)
	}

	fmt.Fprintln(table, "\nPlayers\tCPU µs\tCore busy\tFault")
	for _, t := range r.trials {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", t.players, optional("%.1f", t.micros), optional("%.0f%%", 100*t.coreShare()), cmp.Or(t.fault, "-"))
	}
	fmt.Fprintln(table, r.most())
	return table.Flush()
}

func optional(format string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

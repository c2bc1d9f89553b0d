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
	crowd, mixed, fight, batched, plain, colyseus run

	searches []search
}

// rows returns the runs that have the crowd's workload.
func (r *results) rows() []run {
	return slices.DeleteFunc([]run{r.colyseus, r.crowd, r.mixed, r.plain, r.batched}, func(r run) bool { return r.players == 0 })
}

func (r *results) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Server\tPlayers\tTicks/s\tCPU µs\tBytes up\tBytes down\tVisible\tBytes/visible\tKB/client\tFault")
	for _, row := range append(r.rows(), r.fight) {
		fmt.Fprintf(table, "%s\t%d\t%.1f\t%.1f\t%.0f\t%.0f\t%s\t%s\t%s\t%s\n", row.name, row.players, row.tickRate, row.micros, row.up, row.down,
			optional("%.1f", row.visible), optional("%.2f", row.bytesPerVisible()), optional("%.0f", row.memory/1000), cmp.Or(row.fault, "-"))
	}
	fmt.Fprintln(table, "\nCPU and bytes are for one client and tick. The crowd's CPU is:")
	for _, row := range r.rows() {
		if row != r.crowd {
			fmt.Fprintf(table, "  %.2f times\t%s\n", r.crowd.micros/row.micros, row.name)
		}
	}
	if r.colyseus.players > 0 {
		fmt.Fprintln(table, peerCaveat)
	}

	for _, s := range r.searches {
		fmt.Fprintln(table, "\nPlayers\tCPU µs\tCore busy\tFault")
		for _, t := range s {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", t.players, optional("%.1f", t.micros), optional("%.0f%%", 100*t.coreShare()), cmp.Or(t.fault, "-"))
		}
		fmt.Fprintln(table, s.most())
	}
	return table.Flush()
}

func optional(format string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

package main

import (
	"bytes"
	"fmt"
	"html"
)

// The plot's measures, in pixels.
const (
	plotWidth  = 760
	margin     = 20
	labelWidth = 290
	barWidth   = 390
	lineHeight = 26
)

// canvas draws a picture from the top down.
type canvas struct {
	bytes.Buffer
	y int
}

// plot draws the results as bars, in SVG.
func (r *results) plot() []byte {
	c := canvas{y: margin}
	r.drawBars(&c, "Server CPU for one client and tick (µs)", func(r run) float64 { return r.micros })
	r.drawBars(&c, "Bytes for one visible character and tick", run.bytesPerVisible)
	for _, s := range r.searches {
		c.line("normal", s.most())
	}
	if r.colyseus.players > 0 {
		c.line("normal", peerCaveat)
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" font-family="sans-serif" font-size="14" fill="#1f2328">
<title>What a player costs on the crowd workload</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%[3]s</svg>
`, plotWidth, c.y+margin/2, c.Bytes())
}

func (r *results) drawBars(c *canvas, title string, figure func(run) float64) {
	c.line("bold", title)
	longest := 0.0
	for _, row := range r.rows() {
		longest = max(longest, figure(row))
	}
	for _, row := range r.rows() {
		value, colour := figure(row), "#9aa4af"
		if value == 0 {
			continue
		}
		if row == r.crowd || row == r.mixed {
			colour = "#0969da"
		}
		end := labelWidth + int(barWidth*value/longest)
		fmt.Fprintf(c, `<rect x="%d" y="%d" width="%d" height="18" fill="%s"/>`+"\n", labelWidth, c.y, end-labelWidth, colour)
		c.text(end+8, "normal", fmt.Sprintf("%.1f", value))
		c.line("normal", fmt.Sprintf("%s (%d)", row.name, row.players))
	}
	c.y += lineHeight / 2
}

func (c *canvas) line(weight, text string) {
	c.text(margin, weight, text)
	c.y += lineHeight
}

func (c *canvas) text(x int, weight, text string) {
	fmt.Fprintf(c, `<text x="%d" y="%d" font-weight="%s">%s</text>`+"\n", x, c.y+14, weight, html.EscapeString(text))
}

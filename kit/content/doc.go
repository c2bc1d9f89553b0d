// Package content describes what a game's characters can be and do: attributes,
// damage types, buffs, items, abilities, modules, creatures and what they drop.
//
// Fill in [Definitions], in Go or from TOML files (see package contentfile), and
// call [Compile]. Definitions refer to each other by name, and a zero field is
// always a sensible default. Compile reports every fault at once, each with the
// path of the field at fault.
//
// A server sends [Content.Encode] to its clients, which call [Decode], so that
// both run on the same numbers. Package kit does that for you.
//
// A definition has two numbers. Its [ID] is a hash of its name, which survives
// any change to the other definitions, so it is what gets stored. Its [Index] is
// small, so it is what gets sent, and is good only with the same Content.
//
// Lengths are metres, speeds metres a second and angles degrees. Durations round
// up to whole ticks.
package content

// Package wire holds what a game's structs are made of on the network.
//
// A game mostly meets it in two places. Its input struct uses [Aim] for a
// direction and [Axis] for a stick, which are already rounded to what the wire
// carries, so client and server simulate the same bits. And `foretick gen`
// gives each struct marked //foretick:gen a Codec method, whose [Codec] is how
// Foretick rounds, compares, codes and blends that struct. The page
// docs/struct-tags.md lists the tags that steer it.
//
// [Writer] and [Reader] are the bit streams underneath. A game uses them
// directly only to code a field by hand, with package wire/field. A Reader
// treats its bytes as hostile: it never panics, checks a count before anything
// is allocated by it, and keeps its first error for one check at the end.
package wire

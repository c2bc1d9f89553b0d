// Package recording is the format of a recording. It knows a game's structs only as
// flattened numbers in the shapes that the file's header gives.
//
// A file is a signature, a version, and then chunks. Each chunk is a type, a length, a
// payload and a CRC, so a file that was cut anywhere is good up to its last whole chunk.
//
//	Header
//	Tick, Tick, ... Tick     all that reached the world from outside, and its hashes
//	Keyframe                 the states of those ticks, and what is needed to play on
//	Tick, Tick, ... Tick
//	States, End              if the server was closed
//
// A tick is written as it ends, so that a server that is killed loses none. States are
// held back for some seconds, sorted into a column for each field, and compressed.
//
// Version 1, which is only read, has no shapes in its header and no states but those of
// its keyframes. All that is particular to it is in the files named version1.
package recording

// Version is that of the files that are written.
const Version = 2

const signature = "foretick recording\n"

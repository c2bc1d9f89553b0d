// Package cost guards what the benchmark games cost a server, by the counts that are the same
// in every run: bytes, states coded and allocations.
package cost

// Package dmath is the arithmetic of a simulation step: vectors, rotations,
// trigonometry and random numbers that give the same bits on every CPU and in
// WebAssembly.
//
// A client can predict its server only if both compute the same result, and
// two things in ordinary Go get in the way. The compiler may fuse a*b+c into
// one instruction that rounds once instead of twice, and does so on some CPUs
// only. And math.Sin, math.Atan2 and their relatives differ in the last bit
// from one platform to the next.
//
// Every function here rounds its products explicitly, so calls can be chained
// freely, inlined or not:
//
//	position = position.Add(velocity.Scale(dt))
//
// In scalar arithmetic of your own, write float64(a*b)+c. Division,
// [math.Sqrt], [math.Floor], [math.Round] and [math.Abs] are the same
// everywhere and need no replacement.
//
// # Conventions
//
// Y is up and angles are in radians. A yaw of 0 looks along +Z, and a yaw of a
// looks along (sin a, 0, cos a).
package dmath

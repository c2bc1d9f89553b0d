// Package udp carries datagrams over encrypted UDP, for native clients.
//
// The server has a [PrivateKey], and a client learns its [PublicKey] beforehand,
// usually over HTTPS. [Listen] serves every world of a hub on one socket, and
// [Dial] names the world that it wants. Nothing here says who the client is:
// that is the job of a join token.
//
// # Protocol, version 1
//
// Numbers are big-endian, and sizes are in bytes.
//
//	hello    1, version 1, cookie 20, Noise message 1 (world name, padded to 64) 112
//	retry    2, echo 8, cookie 20
//	welcome  3, echo 8, Noise message 2 (connection id 4) 52
//	refusal  4, echo 8, status 2
//	sealed   kind 1, connection id 4, counter 4, ciphertext, tag 16
//
// The first hello has a cookie of zeros. The server answers with a retry and
// remembers nothing: the cookie is a time and an HMAC of that time, the
// sender's address and the Noise message. Only a hello that returns it starts
// the handshake, Noise_NK_25519_AESGCM_SHA256. Each answer is smaller than the
// hello, and echoes the start of the client's ephemeral key, which nobody off
// the path can guess. The client repeats its hello until it is answered. The
// connection opens with the client's first sealed packet.
//
// Sealed packets use AES-GCM, with the header as associated data and the
// counter as nonce. A window of 256 counters rejects replays. The kinds are
// data (5), ping (6), close (7), challenge (8) and response (9). When the newest
// packet comes from a new address, the server sends a challenge there, and keeps
// sending data to the old address until the response comes from the new one.
// The largest packet has 1,175 bytes.
//
// # Cost
//
// A listener has four goroutines, however many connections. On Linux it reads
// and writes 64 packets a system call, and takes arrival times from the kernel.
// It asks for 4 MB of socket buffer each way, which the kernel caps at
// net.core.rmem_max and wmem_max: raise those for more than a few hundred
// players. Other systems use a system call for each packet.
package udp

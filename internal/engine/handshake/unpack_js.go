package handshake

// A page gets its assets over HTTP, where the browser unpacks them. The code to do so would
// add 36 KB to every page, for the few whose HTTP fails.
const canUnpack = false

func unpack(data []byte, _ int) ([]byte, error) { return data, nil }

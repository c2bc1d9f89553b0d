package host

import "testing"

func TestAServerIsPublicUnlessEveryAddressIsLoopback(t *testing.T) {
	const local = "127.0.0.1:8080"
	for _, c := range []struct {
		flags  listenFlags
		public bool
	}{
		{listenFlags{HTTP: local}, false},
		{listenFlags{HTTP: "localhost:0", UDP: "[::1]:9", WT: off}, false},
		{listenFlags{HTTP: ":8080"}, true},
		{listenFlags{HTTP: local, UDP: "0.0.0.0:9"}, true},
		{listenFlags{HTTP: local, WTPublic: "example.com:443"}, true},
	} {
		if got := (&serveCommand{Listen: c.flags}).options("main").Public; got != c.public {
			t.Errorf("%+v: public is %v", c.flags, got)
		}
	}
}

package contentfile_test

import (
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/kit/content/contentfile"
)

func TestANameMayHoldJoinersWhereTheyShow(t *testing.T) {
	for name, allowed := range map[string]bool{
		"\U0001F9D9\u200d\u2640\ufe0f hat": true,
		"\u0645\u06cc\u200c\u0631":         true,
		"\U0001F3F4\U000E0067\U000E007F":   true,
		"ha\u200dt":                        false,
		"\u200dhat":                        false,
		"\u00e9\u200bt":                    false,
	} {
		_, err := contentfile.LoadFS(fstest.MapFS{"a.toml": {Data: []byte("[[item]]\nname = \"" + name + "\"\n")}})
		if (err == nil) != allowed {
			t.Errorf("%+q gave %v", name, err)
		}
	}
}

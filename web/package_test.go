//go:build e2e

package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// mistakes must each fail to type-check, or the compiler reports its directive.
const mistakes = `
import { connect } from "foretick";
import { Input, Runner, Say, Shout } from "./foretick_gen.js";

const client = connect({ kinds: { runner: { state: Runner, input: Input }, sign: { state: Say } }, events: { shout: Shout } });
for (const e of client.frame().entities) {
  if (e.kind === "sign") e.state.text satisfies string;
  // @ts-expect-error: only a runner has it
  e.state.x;
}
// @ts-expect-error: no such kind
client.frame().own("walker");
// @ts-expect-error: not the kind's input
client.setInput("runner", { move: "left" });
// @ts-expect-error: the kind has no input
client.setInput("sign", Input.zero());
// @ts-expect-error: no such field
client.on("shout", (e) => e.value.volume);
// @ts-expect-error: no such message
client.send("say", { text: "" });
// @ts-expect-error: it returns text
client.call("said", "text") satisfies number;
`

func TestThePackedPackageChecksAndBundlesInAnotherProject(t *testing.T) {
	tools, project := filepath.Join(browsertest.Workspace(t), "node_modules", ".bin"), t.TempDir()
	if err := os.CopyFS(project, os.DirFS("internal/fixture/play/page")); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"package.json": `{"type": "module"}`, "mistakes.ts": mistakes} {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	packed := strings.Fields(browsertest.Command(t, ".", "npm", "pack", "--pack-destination", project))
	browsertest.Command(t, project, "npm", "install", "--offline", "--no-audit", "./"+packed[len(packed)-1])

	for _, module := range []string{"nodenext", "preserve"} {
		browsertest.Command(t, project, filepath.Join(tools, "tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", module, "main.ts", "mistakes.ts")
	}
	if bundle := browsertest.Command(t, project, filepath.Join(tools, "esbuild"), "--bundle", "main.ts"); !strings.Contains(bundle, "serverCertificateHashes") {
		t.Error("the bundle lacks the package")
	}
	// It loads with no bundler and no page, as it must when a framework renders on a server.
	if got := browsertest.Command(t, project, "node", "-e", `import("foretick").then((m) => console.log(typeof m.connect))`); got != "function\n" {
		t.Errorf("under Node, connect is %q", got)
	}
}

// Package stamp tells a program its version.
package stamp

import "runtime/debug"

// release is set only by the linker.
var release string

// LinkerFlag returns the flag that makes [Version] return a version, which must
// hold no space or quote.
func LinkerFlag(version string) string {
	return "-X=github.com/foretick/foretick/internal/tool/stamp.release=" + version
}

// Version returns the version that the program was released as, or else that of
// its module.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

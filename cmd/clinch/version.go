package main

import "runtime/debug"

// version is set for a release, with -ldflags "-X main.version=v1.2.3".
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

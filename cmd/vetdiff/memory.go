package main

import (
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It keeps collections of a small heap far apart.
var ballast []byte //nolint:unused // Holding it is its use.

// collectLate puts off the first garbage collection until the heap has 32 MB, which a hook never reaches.
func collectLate() {
	const eightfold, ballastBytes = 800, 24 << 20
	usual := debug.SetGCPercent(eightfold)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(usual)
		askForHugePages()
	}, struct{}{})
}

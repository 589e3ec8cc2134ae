package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// ballast is never touched, so it takes no memory. It keeps collections of a small heap far apart.
var ballast []byte //nolint:unused // Holding it is its use.

// collectLate puts off the first garbage collection until the heap has 32 MB, which most hooks never reach.
func collectLate() {
	const eightfold, ballastBytes = 800, 24 << 20
	usual := debug.SetGCPercent(eightfold)
	afterCollection(func() {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(usual)
		askForHugePages()
		collectLargeHeapSooner(usual)
	})
}

// collectLargeHeapSooner keeps a large heap from doubling between collections, which would double the peak.
func collectLargeHeapSooner(usual int) {
	const roomyBytes, leastPercent, farPast = 320 << 20, 30, -25
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	toFill := int(100*roomyBytes/max(1, live[0].Value.Uint64())) - 100
	if percent := max(leastPercent, toFill); toFill >= farPast {
		debug.SetGCPercent(min(usual, percent))
	} else {
		debug.SetGCPercent(usual) // nothing will make it small, so it may as well be fast
	}
	afterCollection(func() { collectLargeHeapSooner(usual) })
}

// afterCollection calls a function once, after the next garbage collection.
func afterCollection(do func()) { runtime.AddCleanup(new(*byte), func(struct{}) { do() }, struct{}{}) }

//go:build !linux

package objects

import "io"

func widen(io.Reader) {}

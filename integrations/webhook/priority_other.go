//go:build !unix

package webhook

import "os"

func lowerPriority(*os.Process, int) {}

//go:build !unix

package webhook

import "os"

func giveWay(*os.Process) {}

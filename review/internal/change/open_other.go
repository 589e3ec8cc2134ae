//go:build !unix

package change

import "os"

const readFlags = os.O_RDONLY

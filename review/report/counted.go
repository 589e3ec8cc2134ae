package report

import "fmt"

// Counted writes a number with its noun, as in "1 file" and "2 files".
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

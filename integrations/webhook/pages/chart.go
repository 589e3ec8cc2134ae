package pages

import "github.com/vetdiff/vetdiff/integrations/webhook/store"

// chart is a stacked bar for each day.
type chart struct {
	// Top is the count at the chart's upper edge, and Middle half of it.
	Top, Middle int
	Days        []bar
	First       string
}

type bar struct {
	store.Tally
	// The heights are percentages of the chart's.
	ErrorHeight, WarningHeight, NoteHeight float64
}

func newChart(trend []store.Tally) chart {
	highest := 0
	for _, day := range trend {
		highest = max(highest, day.Open())
	}
	c := chart{Top: roundUp(highest), Middle: roundUp(highest) / 2, First: trend[0].Name}
	height := func(count int) float64 { return 100 * float64(count) / float64(c.Top) }
	for _, day := range trend {
		c.Days = append(c.Days, bar{day, height(day.Errors), height(day.Warnings), height(day.Notes)})
	}
	return c
}

// roundUp returns the next number that is round, and whose half is too.
func roundUp(count int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{2, 4, 6, 8, 10, 12, 16} {
			if step*scale >= count {
				return step * scale
			}
		}
	}
}

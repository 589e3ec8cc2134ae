package render

import (
	"encoding/json"
	"io"

	"github.com/vetdiff/vetdiff/review/report"
)

// JSON writes the report in its contractual form.
func JSON(w io.Writer, r *report.Report, _ Options) error { return writeJSON(w, r) }

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

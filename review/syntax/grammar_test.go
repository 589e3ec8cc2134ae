package syntax

import "testing"

func TestRowsNameOnlyWhatTheGrammarHas(t *testing.T) {
	for _, row := range languages {
		if row.grammar != nil && len(row.grammar.Unknown()) > 0 {
			t.Errorf("%s has no %q", row.language, row.grammar.Unknown())
		}
	}
}

package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/syntax"
)

func TestALongRunOfPythonCommentsKeepsEachOne(t *testing.T) {
	var run strings.Builder
	for i := range 40 {
		fmt.Fprintf(&run, "%s# note %d\n%s", strings.Repeat(" ", i%5), i, strings.Repeat("\n", i%2))
	}
	text := "def f():\n    a = '''\n" + run.String() + "'''\n" + run.String() + "    g()\n"
	file, err := syntax.Parse(t.Context(), syntax.Python, []byte(text))
	if err != nil || file.HasErrors || len(file.Comments) != 40 {
		t.Fatalf("got %+v, %v", file, err)
	}
	for i, comment := range file.Comments {
		if comment.Text() != fmt.Sprintf("# note %d", i) {
			t.Errorf("comment %d is %q", i, comment.Text())
		}
	}
	if symbol := file.SymbolAt(strings.Index(text, "g()")); symbol != "f" {
		t.Errorf("the last call is in %q", symbol)
	}
}

package lower

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

// describe lists all of a module's code, and then what the module is known to import and define.
func describe(module *ir.Module) string {
	var text strings.Builder
	for _, function := range module.Functions {
		for node := range function.Code().Body.WalkAll() {
			fmt.Fprint(&text, node.Op, " ", node.Text, " ", len(node.Operands))
			if node.Variable != nil {
				fmt.Fprint(&text, " ", node.Variable.Name, " ", node.Variable.Root().Writes)
			}
			text.WriteString("; ")
		}
	}
	for _, class := range module.Classes {
		fmt.Fprint(&text, class.Name, slices.Sorted(maps.Keys(class.Fields)))
	}
	return fmt.Sprint(text.String(), module.Imports, slices.Sorted(maps.Keys(module.Names)))
}

func TestLoweringABodyLaterChangesNothing(t *testing.T) {
	// LONG makes a body long enough to be left out of the outline.
	for path, text := range map[string]string{
		"prototype.js": "function A(x) {\n  this.x = x; LONG\n}\nA.prototype.run = function () {}\n",
		"require.js":   "function f() {\n  const a = require ('a'); LONG\n}\n",
		"switch.js":    "switch (a) {\ncase 1:\n  let b = 1\n  function f() {\n    b = 2; LONG\n  }\n}\n",
		"import.py":    "def f():\n    from a import(b)\n    LONG\n",
		"global.py":    "def f():\n    global\ta\n    a = LONG\n",
		"page.py":      "def f():\n    LONG\n\f\n    g()\n",
		"tabs.py":      "class A:\n    def f(self):\n        LONG\n\tg()\n",
		"global.php":   "<?php\nfunction f() {\n  GLOBAL $a; LONG;\n}\n",
		"use.rs":       "fn f() {\n    use\ta::b; LONG;\n}\n",
	} {
		file := source.NewFile(path, []byte(strings.ReplaceAll(text, "LONG", strings.Repeat("long", 20)+"()")))
		outlined, err := File(t.Context(), file)
		if err != nil {
			t.Fatal(err)
		}
		code, err := file.Syntax(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		whole := newFile(t.Context(), newModule(file, code), code).lower()
		if got, want := describe(outlined), describe(whole); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", path, got, want)
		}
	}
}

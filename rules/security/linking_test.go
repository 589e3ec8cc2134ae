package security_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// In each project, SUBJECT is a constant at the base and a parameter at the head. The caller does not change.
func TestCallersAreFoundHoweverAFunctionIsDeclared(t *testing.T) {
	const (
		jsBody = "(x) { fs.readFileSync(SUBJECT) }\n"
		goBody = "(x string) { os.Remove(SUBJECT) }\n"
	)
	js := func(library, call string) madeup.Files {
		return madeup.Files{
			"lib.js": "const fs = require('fs')\n" + library,
			"app.js": "const lib = require('./lib')\napp.get('/', (req, res) => { " + call + "(req.query.a) })\n",
		}
	}
	golang := func(library, call string) madeup.Files {
		return madeup.Files{
			"go.mod": "module m\n", "lib/type.go": "package lib\ntype T struct{}\n",
			"lib/lib.go": "package lib\nimport \"os\"\n" + library + goBody,
			"app.go": "package main\nimport (\n\"net/http\"\n\"m/lib\"\n)\n" +
				"func serve(r *http.Request, t *lib.T) { " + call + "(r.FormValue(\"a\")) }\n",
		}
	}
	for name, project := range map[string]madeup.Files{
		"a property": js("function run"+jsBody+"const all = {}\nall.run = run\nmodule.exports = all\n", "lib.run"),
		"a method named as an import": js(
			"const run = require('a')\nclass A { run"+jsBody+"}\nmodule.exports = { A }\n", "new lib.A().run"),
		"a sign in a name":          js("exports.run$now = function "+jsBody, "lib.run$now"),
		"a capital outside ASCII":   golang("func Öffne", "lib.Öffne"),
		"a tab after func":          golang("func\tRun", "lib.Run"),
		"an indented func":          golang("  func Run", "lib.Run"),
		"a receiver without spaces": golang("func(t *T)Run", "t.Run"),
		"after a group on one line": golang("const (a = 1)\nfunc Run", "lib.Run"),
		"two spaces after fun": {
			"lib.kt": "fun  load(x: String) { FileInputStream(SUBJECT) }\n",
			"App.kt": "fun serve(@RequestParam a: String) {\nload(a)\n}\n",
		},
		"a partial class": {
			"App.Files.cs": "partial class App { private void Run(string x) { File.Delete(SUBJECT); } }\n",
			"App.cs":       "partial class App : Controller { void Serve([FromQuery] string a) { Run(a); } }\n",
		},
		"a trait": {
			"T.php":   "<?php\ntrait T { private function run($x) { unlink(SUBJECT); } }\n",
			"app.php": "<?php\nclass A { use T; function serve() { $this->run($_GET['a']); } }\n",
		},
		"beside the opening tag": {
			"lib.php": "<?php function run($x) { unlink(SUBJECT); }\n", "app.php": "<?php\nrun($_GET['a']);\n",
		},
		"private def": {
			"app/controllers/base.rb": "class Base < ApplicationController\n" +
				"private def run(x)\nFile.read(SUBJECT)\nend\nend\n",
			"app/controllers/a_controller.rb": "class AController < Base\ndef show\nrun(params[:a])\nend\nend\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := madeup.Files{}, madeup.Files{}
			for path, text := range project {
				parameter := "x"
				if strings.HasSuffix(path, ".php") {
					parameter = "$x"
				}
				base[path] = strings.ReplaceAll(text, "SUBJECT", `"a"`)
				head[path] = strings.ReplaceAll(text, "SUBJECT", parameter)
			}
			if flows := checkReviewAgainstScans(t, base, head); len(flows) != 1 ||
				!strings.Contains(flows[0], "error") {
				t.Errorf("got %q, want one error", flows)
			}
		})
	}
}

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
	kotlin := func(library, call string) madeup.Files {
		return madeup.Files{
			"lib.kt": library + "\n", "App.kt": "fun serve(@RequestParam a: String) {\n" + call + "\n}\n",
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
		"two spaces after fun":      kotlin("fun  load(x: String) { FileInputStream(SUBJECT) }", "load(a)"),
		"a default export of the folder above": {
			"shop/index.js":  "import fs from 'fs'\nexport default function " + jsBody,
			"shop/in/app.js": "import read from '..'\napp.get('/', (req, res) => { read(req.query.a) })\n",
		},
		"a default export of the root": {
			"index.js": "const fs = require('fs')\nmodule.exports = function " + jsBody,
			"app.js":   "const read = require('./')\napp.get('/', (req, res) => { read(req.query.a) })\n",
		},
		"a generic function": kotlin("fun <T> load(x: String, other: T) { FileInputStream(SUBJECT) }", "load(a, 1)"),
		"an extension's receiver": kotlin(
			"fun String?.load(): Int {\nval x = this\nFileInputStream(SUBJECT)\n}", "a.load()"),
		"an extension's parameter": kotlin(
			"class Disk\nfun <T> Disk.load(x: String) { FileInputStream(SUBJECT) }", "Disk().load(a)"),
		"an extension method": {
			"Paths.cs": "static class Paths { public static void Wipe(this string x) { File.Delete(SUBJECT); } }\n",
			"App.cs":   "class App : Controller { void Serve([FromQuery] string a) { a.Wipe(); } }\n",
		},
		"an instance that is called": {
			"lib.py": "import os\nclass Eraser:\n    def __call__(self, x):\n        os.remove(SUBJECT)\n" +
				"def make():\n    return Eraser()\n",
			"app.py": "from flask import request\nfrom lib import make\ndef view():\n    make()(request.args['a'])\n",
		},
		"an invokable class": {
			"Eraser.php": "<?php\nclass Eraser { function __invoke($x) { unlink(SUBJECT); } }\n",
			"app.php":    "<?php\n$erase = new Eraser();\n$erase($_GET['a']);\n",
		},
		"a result's method": {
			"Disk.java":  "class Disk { void load(String x) { new FileInputStream(SUBJECT); } }\n",
			"Disks.java": "class Disks { Disk first() { return new Disk(); } }\n",
			"App.java":   "class App { Disks all; void serve(@RequestParam String a) { all.first().load(a); } }\n",
		},
		"a base after a long header": {
			"Store.kt": "interface Store { fun load(x: String) }\n",
			"Disk.kt": "class Disk(\n" + repeated(200, "val sizeTHIS: Int,\n") + ") : Store {\n" +
				"override fun load(x: String) { FileInputStream(SUBJECT) }\n}\n",
			"App.kt": "fun serve(@RequestParam a: String, store: Store) {\nstore.load(a)\n}\n",
		},
		"a default export that a function loads": {
			"index.js": "const fs = require('fs')\nmodule.exports = function " + jsBody,
			"app.js":   "app.get('/', (req, res) => { require('./')(req.query.a) })\n",
		},
		"a job": {
			"app/jobs/read_job.rb": "class ReadJob\ndef perform(x)\nFile.read(SUBJECT)\nend\nend\n",
			"app/controllers/a_controller.rb": "class AController < ApplicationController\ndef show\n" +
				"ReadJob.perform_later(params[:a])\nend\nend\n",
		},
		"a reference": {
			"lib.php": "<?php function take($x, &$name) { $name = SUBJECT; }\n",
			"app.php": "<?php\n$name = '';\ntake($_GET['a'], $name);\nunlink($name);\n",
		},
		"a getter": {
			"lib.py": "class Name:\n    def __init__(self, a):\n        self.a = a\n" +
				"    @property\n    def text(self):\n        x = self.a\n        return SUBJECT\n",
			"app.py": "import os\nfrom flask import request\nfrom lib import Name\n" +
				"def view():\n    os.remove(Name(request.args['a']).text)\n",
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

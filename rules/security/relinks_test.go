package security_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// In each of these changes the flow's own code stays as it is, and a name on its way comes to mean something else.
func TestAReviewFollowsANameThatChangesItsMeaning(t *testing.T) {
	const (
		cleans = "import shlex\ndef clean(a):\n    return shlex.quote(a)\n"
		passes = "def clean(a):\n    return a\n"
		tools  = "import os\nclass Good:\n    def run(self, a):\n        pass\n" +
			"class Bad:\n    def run(self, a):\n        os.system(a)\n"
		usesTools = "from tools import Good, Bad\n"
		script    = "import child_process from 'child_process'\n"
	)
	view := func(name, statement string) string {
		return "import os\nfrom flask import request\nfrom lib import " + name + "\ndef view():\n" +
			"    a = request.args['a']\n    " + statement + "\n"
	}
	route := func(name, call string) string {
		return "import {" + name + "} from './lib'\napp.get('/', (req, res) => " + call + "(req.query.a))\n"
	}
	cleaning := madeup.Files{
		"app.py": view("clean", "os.system('ls ' + clean(a))"), "lib.py": cleans, "good.py": cleans, "bad.py": passes,
	}
	with := func(files madeup.Files, name, text string) madeup.Files {
		files = maps.Clone(files)
		files[name] = text
		return files
	}
	using := func(name, statement, lib string) madeup.Files {
		return madeup.Files{"app.py": view(name, statement), "tools.py": tools, "lib.py": usesTools + lib}
	}
	for name, c := range map[string]struct {
		base madeup.Files
		// The change gives the file this text, or deletes it.
		file, text string
	}{
		"deleted file":     {cleaning, "lib.py", ""},
		"deleted function": {cleaning, "lib.py", "import shlex\n"},
		"moved function":   {cleaning, "lib.py", "from bad import clean\n"},
		"redefinition":     {cleaning, "lib.py", cleans + passes},
		"import":           {with(cleaning, "lib.py", "from good import clean\n"), "lib.py", "from bad import clean\n"},
		"wildcard":         {with(cleaning, "lib.py", "from good import *\n"), "lib.py", "from bad import *\n"},
		"base class": {
			using("Tool", "Tool().run(a)", "class Tool(Good):\n    pass\n"),
			"lib.py", usesTools + "class Tool(Bad):\n    pass\n",
		},
		"instance": {using("tool", "tool.run(a)", "tool = Good()\n"), "lib.py", usesTools + "tool = Bad()\n"},
		"factory": {
			using("make", "make().run(a)", "def make():\n    return Good()\n"),
			"lib.py", usesTools + "def make():\n    return Bad()\n",
		},
		"inherited constructor": {
			with(using("Tool", "Tool(a)", "class Tool(Good):\n    pass\n"),
				"tools.py", "import os\nclass Good:\n    def __init__(self, a):\n        pass\n"),
			"tools.py", "import os\nclass Good:\n    def __init__(self, a):\n        os.system(a)\n",
		},
		"table": {
			madeup.Files{
				"app.py": view("TABLE", "TABLE['a'](a)"), "lib.py": "from tools import run\nTABLE = {'a': run}\n",
				"tools.py": "import os\ndef run(a):\n    pass\n",
			},
			"tools.py", "import os\ndef run(a):\n    os.system(a)\n",
		},
		"export of all names": {
			madeup.Files{
				"app.js": route("run", "run"), "lib.js": "export const a = 1\n", "all.js": "export * from './tools'\n",
				"tools.js": script + "export function run(a) { child_process.exec(a) }\n",
			},
			"lib.js", "export const a = 1\nexport * from './all'\n",
		},
		"new file that exports all names": {
			madeup.Files{
				"app.js":   route("run", "run"),
				"tools.js": script + "export function run(a) { child_process.exec(a) }\n",
			},
			"lib.js", "export * from './tools'\n",
		},
		"deleted override of a call": {
			with(using("tool", "tool(a)",
				"class Tool(Bad):\n    def __call__(self, a):\n        pass\ntool = Tool()\n"),
				"tools.py", strings.ReplaceAll(tools, "run", "__call__")),
			"lib.py", usesTools + "class Tool(Bad):\n    pass\ntool = Tool()\n",
		},
		"method of a made object": {
			madeup.Files{
				"app.js":  route("tool", "tool.run"),
				"lib.js":  "import {make} from './make'\nexport const tool = make()\n",
				"make.js": script + "export function make() { return { run(a) {} } }\n",
			},
			"make.js", script + "export function make() { return { run(a) { child_process.exec(a) } } }\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			head := with(c.base, c.file, c.text)
			if c.text == "" {
				delete(head, c.file)
			}
			if added := checkReviewAgainstScans(t, c.base, head); len(added) != 1 {
				t.Errorf("the change added %q, want one flow", added)
			}
		})
	}
}

func TestCodeThatStopsBeingATestOrVendoredIsNew(t *testing.T) {
	const code = "import os\nfrom flask import request\ndef view():\n    os.system(request.args['a'])\n"
	for _, oldPath := range []string{"tests/app.py", "vendor/app.py"} {
		if added := checkReviewAgainstScans(t, madeup.Files{oldPath: code},
			madeup.Files{"app.py": code}); len(added) != 1 {
			t.Errorf("the move from %s added %q, want one flow", oldPath, added)
		}
	}
}

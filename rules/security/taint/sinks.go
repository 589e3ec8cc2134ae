package taint

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// selected returns the arguments that a row's selectors pick.
func (a arguments) selected(selectors string) (picked []*value) {
	for selector := range strings.FieldsSeq(selectors) {
		first, err := strconv.Atoi(strings.TrimSuffix(selector, "+"))
		switch {
		case selector == "receiver":
			picked = append(picked, cmp.Or(a.receiver, harmless))
		case selector == "argv":
			picked = append(picked, a.commandLine()...)
		case err != nil:
			picked = append(picked, a.option(selector)...)
		case first < 0 || first >= len(a.positional):
		case strings.HasSuffix(selector, "+"):
			picked = append(picked, a.positional[first:]...)
		default:
			picked = append(picked, a.positional[first])
		}
	}
	return picked
}

// option finds a keyword argument, or an entry of an object that is passed.
func (a arguments) option(name string) []*value {
	for _, holder := range append([]*value{{parts: &parts{fields: a.keywords}}}, a.all()...) {
		if found := holder.field(name); found != nil {
			return []*value{found}
		}
	}
	return nil
}

// commandLine returns the program of a command line, or all that follows a shell.
func (a arguments) commandLine() []*value {
	var words []*value
	for i, argument := range slices.Concat(a.positional, a.option("args")) {
		switch p := argument.contents(); {
		case i == 0 && (strings.Contains(strings.ToLower(argument.name), "context") || strings.HasSuffix(argument.name, "ctx")):
		case argument.parts == nil:
			words = append(words, argument)
		case len(p.fields) == 0:
			words = append(words, p.all()...)
		}
	}
	for i, word := range words {
		program := strings.TrimSuffix(strings.ToLower(path.Base(word.text)), ".exe")
		if slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "cmd", "powershell", "pwsh"}, program) {
			return words[i+1:]
		}
	}
	if len(words) == 0 {
		return nil
	}
	// Without a shell, a program of unknown origin is nothing unusual.
	program := words[0].copy()
	program.unknown = 0
	return []*value{program}
}

func (f *frame) siteOf(node *ast.Node, given arguments) catalog.Site {
	return catalog.Site{Node: node, Code: f.code, Fact: func(selectors string) catalog.Fact {
		picked := given.selected(selectors)
		if len(picked) == 0 {
			return catalog.Fact{}
		}
		v := picked[0]
		return catalog.Fact{Present: true, Constant: v.constant != notConstant, Collection: v.parts != nil && v.text == catalog.Hole, Input: v.carriesInput(), Text: v.text, Name: v.name}
	}}
}

// holding keeps the rows whose conditions hold at a site.
func (f *frame) holding(rows []*catalog.Row, node *ast.Node, given arguments) []*catalog.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row *catalog.Row) bool { return row.When != nil && !row.When(f.siteOf(node, given)) })
}

// inspectStore tests an assignment, a keyword argument or an entry of a literal. It returns what the place then holds.
func (f *frame) inspectStore(node *ast.Node, target string, key, stored *value) *value {
	rows := f.rowsFor(target + "=")
	if written := node.Child(ast.AsTarget); written.Is(ast.Member) && written.Child(ast.AsObject).Is(ast.Identifier) {
		rows = slices.Concat(rows, f.rowsFor("~"+written.Text()+"="))
	}
	if len(rows) == 0 {
		return stored
	}
	given := arguments{positional: []*value{stored}, keywords: []field{{"key", key}}}
	rows = f.holding(rows, node, given)
	f.inspect(node, rows, given)
	for _, row := range rows {
		if row.Effect == catalog.Part {
			stored = stored.harmlessFor(row.Kinds)
		}
	}
	return stored
}

// inspectResponse tests what a handler returns. A collection is sent as JSON, but a tuple starts with the page.
func (f *frame) inspectResponse(node *ast.Node, result *value) {
	if items := result.contents().items; len(items) > 0 && !strings.HasPrefix(node.Child(ast.AsValue).Text(), "[") {
		if result = items[0]; len(items) > 1 && catalog.ContainsAny(node.Text(), "json text/plain") {
			return
		}
	}
	if result.parts == nil {
		f.inspectStore(node, catalog.Returned, harmless, result)
	}
}

// inspect reports what the rows for a site find in its arguments.
func (f *frame) inspect(node *ast.Node, rows []*catalog.Row, given arguments) {
	for _, row := range rows {
		if row.Effect != catalog.Sink && row.Effect != catalog.Setting {
			continue
		}
		doubts := 0
		if row.Doubt != nil && row.Doubt(f.siteOf(node, given)) {
			doubts++
		}
		// A switch that a caller passes is the caller's doing, but a weak algorithm shows only where it is used.
		if row.Effect == catalog.Setting && f.unit == f.home && (f.isEntry() || row.Kinds&(catalog.WeakCipher|catalog.WeakHash) != 0) {
			f.findings = append(f.findings, Finding{Kind: row.Kinds, Certainty: Likely - Certainty(doubts), File: f.file, Node: node})
		}
		for _, argument := range given.selected(row.Arguments) {
			// Flask's make_response takes a tuple of page and headers.
			if items := argument.contents().items; row.Kinds == catalog.XSS && len(items) > 0 && strings.HasSuffix(node.Name(), "response") {
				argument = items[0]
			}
			f.need(argument)
			f.inspectArgument(node, row, argument, doubts)
		}
	}
}

func (f *frame) inspectArgument(node *ast.Node, row *catalog.Row, argument *value, doubts int) {
	tested, whole := cmp.Or(row.Tested, row.Kinds), argument.whole()
	for _, fl := range whole.flows {
		if (fl.harmless|provedOf(fl.key, f.state.checked))&tested == 0 {
			f.reportFlow(node, row.Kinds, fl, max(Possible, certaintyOf(row.Kinds, fl, argument)-Certainty(doubts)))
		}
	}
	certainty := suspicionOf(row, argument)
	switch {
	case f.unit != f.home:
	case whole.unknown&tested == 0 || certainty == 0:
		if _, isMet := f.harmless[node]; f.caller != nil && !isMet {
			f.harmless[node] = true
		}
	case !f.isEntry():
		f.harmless[node] = false
	default:
		f.findings = append(f.findings, Finding{Kind: row.Kinds, Certainty: max(Possible, certainty-Certainty(doubts)), File: f.file, Node: node, Unknown: true})
	}
}

func certaintyOf(kind catalog.Kinds, fl flow, argument *value) Certainty {
	const needsWholeValue = catalog.XSS | catalog.URL | catalog.Path | catalog.Trust | catalog.NoSQL
	certainty := Proven
	if fl.guessed || kind == catalog.Trust || fl.harmless&catalog.Examined != 0 && !fl.opaque {
		certainty--
	}
	if kind == catalog.Redirect || kind == catalog.Trust && (fl.guessed || argument.parts != nil) {
		certainty--
	}
	if fl.opaque {
		certainty--
		if kind&needsWholeValue != 0 && !strings.Contains(argument.text, "<") {
			certainty--
		}
	}
	return certainty
}

// suspicionOf judges a value of unknown origin at a sink. Where such values are the rule, it is 0.
func suspicionOf(row *catalog.Row, argument *value) Certainty {
	isBuilt := strings.Trim(argument.text, catalog.Hole+" ") != ""
	switch row.Kinds {
	case catalog.SQL:
		if !catalog.LooksLikeSQL(argument.text) {
			return 0
		}
		// A hole in quotes is a value, which could have been bound. Elsewhere it may be a table's name.
		if catalog.ContainsAny(argument.text, "'\x00 '%\x00 =\"\x00") {
			return Likely
		}
		return Possible
	case catalog.Command, catalog.Code, catalog.Template:
		if isBuilt && argument.whole().passedIn {
			return Likely
		}
		if isBuilt || !row.Direct {
			return Possible
		}
	case catalog.Deserialisation:
		return Possible
	}
	if row.Hatch {
		return Possible
	}
	return 0
}

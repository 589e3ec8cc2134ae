package semgrep

import (
	"cmp"
	"slices"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// defaultLabel is that of a source which names none.
const defaultLabel = "__SOURCE__"

// taint is a rule with `mode: taint`, for one language. Its patterns mark pieces of syntax with rows of the
// security pack's model, whose solver then follows the flows.
type taint struct {
	sources, sinks, sanitisers, propagators []role
}

// role is one entry in a list of sources, sinks, sanitisers or propagators.
type role struct {
	*formula
	row model.Row
	// isExact gives the role to the match alone, and not to the expressions within it.
	isExact bool
	// yields is "not_conflicting": the sanitiser does not apply to a match that is also a source or a sink.
	yields bool
	// unifies keeps every way to bind a match, since any of them may agree with the flow's other end.
	unifies bool
	// from and to are a propagator's metavariables.
	from, to string
}

func (r formulaReader) taint(lists []entry, line int) *taint {
	t := &taint{}
	for _, list := range lists {
		switch list.key {
		case "pattern-sources":
			t.sources = r.roles(list, model.Source, "label", "requires", "by-side-effect", "exact")
		case "pattern-sinks":
			t.sinks = r.roles(list, model.Sink, "requires", "exact")
		case "pattern-sanitizers":
			t.sanitisers = r.roles(list, model.Sanitiser, "by-side-effect", "exact", "not_conflicting")
		case "pattern-propagators":
			t.propagators = r.roles(list, model.Carrier, "from", "to", "label", "requires", "by-side-effect")
		default:
			r.refuse(list.line, "%q is not supported with \"mode: taint\"", list.key)
		}
	}
	if t.sources == nil || t.sinks == nil {
		r.refuse(line, "\"mode: taint\" needs \"pattern-sources\" and \"pattern-sinks\"")
	}
	return t
}

func (r formulaReader) roles(list entry, effect model.Effect, keys ...string) (all []role) {
	for _, item := range r.items(list) {
		each := role{row: model.Row{Effect: effect, Kinds: model.Custom, Label: model.Request}, unifies: r.unifies}
		if effect == model.Source {
			each.row.Kinds, each.row.Name = 0, defaultLabel
		}
		var operators []entry
		for _, e := range r.entries(item) {
			if slices.Contains(keys, e.key) {
				r.roleOption(e, &each)
			} else {
				operators = append(operators, e)
			}
		}
		if len(operators) != 1 || effect == model.Carrier && (each.from == "" || each.to == "") {
			r.refuse(item.line, "each entry under %q needs just one pattern, and a propagator \"from\" and \"to\"",
				list.key)
			return nil
		}
		each.formula = r.positive(operators[0])
		all = append(all, each)
	}
	return all
}

func (r formulaReader) roleOption(e entry, each *role) {
	switch e.key {
	case "label":
		each.row.Name = r.text(e)
	case "from":
		each.from = r.text(e)
	case "to":
		each.to = r.text(e)
	case "exact":
		each.isExact = r.flag(e)
	case "not_conflicting":
		each.yields = r.flag(e)
	case "by-side-effect":
		each.row.InPlace = r.flag(e) || r.text(e) == "only"
	case "requires":
		test := r.expression(e)
		each.row.Requires = func(labels []string) bool {
			return test(func(label string) any { return slices.Contains(labels, label) }) == true
		}
	}
}

// marks is what a rule's patterns say of one file.
type marks struct {
	rows map[source.Span][]*model.Row
	// matches holds the match that each row was made for.
	matches map[*model.Row]pattern.Match
	err     error
}

func (s *search) findRoles(roles []role, use func(role, pattern.Match)) {
	for _, each := range roles {
		seen := map[ast.Span]bool{}
		for _, match := range s.find(each.formula) {
			if !seen[match.Span] || each.unifies {
				seen[match.Span] = true
				use(each, match.Match)
			}
		}
	}
}

// mark matches all of a rule's patterns in a file.
func (t *taint) mark(s *search) *marks {
	m := &marks{rows: map[source.Span][]*model.Row{}, matches: map[*model.Row]pattern.Match{}}
	rowFor := func(each role, match pattern.Match) *model.Row {
		m.matches[&each.row] = match
		return &each.row
	}
	add := func(span ast.Span, row *model.Row) {
		if !slices.Contains(m.rows[source.Span(span)], row) {
			m.rows[source.Span(span)] = append(m.rows[source.Span(span)], row)
		}
	}
	has := func(span ast.Span, effect model.Effect) bool {
		return slices.ContainsFunc(m.rows[source.Span(span)], func(r *model.Row) bool { return r.Effect == effect })
	}
	// spread gives a row to the code in a match, and to what lies within that code for as long as enters says so.
	spread := func(each role, match pattern.Match, enters func(*ast.Node) bool) {
		row := rowFor(each, match)
		add(match.Span, row)
		s.target().Visit(match.Span, func(node *ast.Node) bool {
			add(node.Span, row)
			return !isExpression(node) && !node.Is(ast.Function, ast.Block) || enters(node)
		})
	}
	wholly := func(each role) func(*ast.Node) bool {
		return func(*ast.Node) bool { return !each.isExact && !each.row.InPlace && each.row.Requires == nil }
	}
	s.findRoles(t.sources, func(each role, match pattern.Match) { spread(each, match, wholly(each)) })
	s.findRoles(t.sinks, func(each role, match pattern.Match) {
		// The solver loses sight of a value that is, say, compared or multiplied, so a sink's operands are sinks too.
		spread(each, match, func(node *ast.Node) bool {
			return each.row.Requires == nil && node.Span == match.Span && !node.Is(ast.Member, ast.Function,
				ast.Conditional, ast.Call, ast.New) || node.Is(ast.Element)
		})
	})
	s.findRoles(t.sanitisers, func(each role, match pattern.Match) {
		if !each.yields || !has(match.Span, model.Source) && !has(match.Span, model.Sink) {
			spread(each, match, wholly(each))
		}
	})
	s.findRoles(t.propagators, func(each role, match pattern.Match) {
		if from, to := match.Bindings.Lookup(each.from), match.Bindings.Lookup(each.to); from != nil && to != nil {
			row := rowFor(each, match)
			row.To = source.Span(to.Span)
			add(from.Span, row)
			add(to.Span, row)
		}
	})
	// A source that requires a label comes after those that may give it.
	for _, rows := range m.rows {
		slices.SortStableFunc(rows, func(a, b *model.Row) int { return cmp.Compare(turnOf(a), turnOf(b)) })
	}
	m.err = s.Err
	return m
}

func turnOf(row *model.Row) int {
	turn := 2 * slices.Index([]model.Effect{model.Source, model.Sanitiser, model.Carrier, model.Sink}, row.Effect)
	if row.Requires != nil {
		turn++
	}
	return turn
}

func isExpression(node *ast.Node) bool {
	return !node.Is(ast.Statement, ast.Declaration, ast.Define, ast.Assign, ast.Return, ast.Throw, ast.Pair,
		ast.Parameter, ast.Spread, ast.Other)
}

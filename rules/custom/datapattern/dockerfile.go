package datapattern

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// Instructions is a compiled pattern for a Dockerfile: instructions in a row, each matched word by word.
type Instructions struct{ steps []step }

// step is one instruction of a pattern. Without arguments it is an ellipsis.
type step struct {
	name      string
	arguments *regexp.Regexp
	// variables names the groups of arguments.
	variables []string
}

func instructionsOf(file *source.File) (all []*data.Node) {
	for _, stage := range data.Dockerfile(file).Children {
		all = append(all, stage.Children...)
	}
	return all
}

// CompileInstructions reads a pattern for a Dockerfile.
func CompileInstructions(text string) (*Instructions, error) {
	const known = "FROM RUN CMD LABEL MAINTAINER EXPOSE ENV ADD COPY ENTRYPOINT VOLUME USER WORKDIR ARG ONBUILD " +
		"STOPSIGNAL HEALTHCHECK SHELL"
	p := &Instructions{}
	for _, written := range instructionsOf(source.NewFile("Dockerfile", []byte(text+"\n"))) {
		switch {
		case written.Key == "..." && written.Value == "":
			p.steps = append(p.steps, step{})
		case slices.Contains(strings.Fields(known), written.Key):
			p.steps = append(p.steps, compileStep(written))
		default:
			return nil, errors.New("the pattern is not whole instructions of a Dockerfile")
		}
	}
	if !slices.ContainsFunc(p.steps, func(s step) bool { return s.arguments != nil }) {
		return nil, pattern.ErrOnlyEllipses
	}
	return p, nil
}

// argumentPiece splits an instruction's arguments into metavariables, ellipses, commas, spaces and other characters.
var argumentPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*\$\.\.\.[A-Z_]\w*|\$[A-Z_][A-Z\d_]*|\s*\.\.\.,?\s*|\s*,\s*|\s+|.`)
})

func compileStep(written *data.Node) step {
	s := step{name: written.Key}
	expression := argumentPiece().ReplaceAllStringFunc(written.Value, func(piece string) string {
		switch word := strings.TrimSpace(piece); {
		case strings.HasPrefix(word, "$..."):
			s.variables = append(s.variables, word)
			return `\s*(.*?)`
		case pattern.IsMetavariable(word):
			s.variables = append(s.variables, word)
			return `([^\s:@=]+)`
		case strings.HasPrefix(word, "...") && piece[0] == ' ' && piece[len(piece)-1] == ' ':
			return `\s(?:.*\s)?`
		case strings.HasPrefix(word, "..."):
			return `.*`
		case word == ",":
			return `\s*,\s*`
		case word == "":
			return `\s+`
		}
		return regexp.QuoteMeta(piece)
	})
	// Options such as --platform may be left out of a pattern, and so may a stage's name.
	ending := ""
	if s.name == "FROM" {
		ending = `(?:\s+(?i:as)\s+\S+)?`
	}
	s.arguments = regexp.MustCompile(`(?s)^(?:--\S+\s+)*` + expression + ending + `$`)
	return s
}

// Find returns each place at which the pattern matches.
func (p *Instructions) Find(file *source.File, budget *pattern.Budget) (found []pattern.Match) {
	all := instructionsOf(file)
	var match func(steps []step, first, at int, b *pattern.Binding)
	match = func(steps []step, first, at int, b *pattern.Binding) {
		switch {
		case !budget.Spend():
		case len(steps) == 0:
			span := ast.Span{Start: all[first].KeyStart, End: all[at-1].Span.End}
			found = append(found, pattern.Match{Span: span, Bindings: b})
		case steps[0].arguments == nil && len(steps) == 1:
			match(nil, first, len(all), b)
		case steps[0].arguments == nil:
			for next := at; next < len(all); next++ {
				match(steps[1:], first, next, b)
			}
		case at < len(all):
			if bound, matches := steps[0].match(all[at], b); matches {
				match(steps[1:], first, at+1, bound)
			}
		}
	}
	for first := range all {
		if match(p.steps, first, first, nil); p.steps[0].arguments == nil {
			break
		}
	}
	return found
}

func (s step) match(instruction *data.Node, b *pattern.Binding) (_ *pattern.Binding, matches bool) {
	groups := s.arguments.FindStringSubmatchIndex(instruction.Value)
	if instruction.Key != s.name || groups == nil {
		return nil, false
	}
	for i, name := range s.variables {
		start, end := groups[2*i+2], groups[2*i+3]
		span := ast.Span{Start: instruction.Span.Start + start, End: instruction.Span.Start + end}
		if b, matches = b.Bind(name, instruction.Value[start:end], span); !matches {
			return nil, false
		}
	}
	return b, true
}

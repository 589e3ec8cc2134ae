package pattern

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/syntax"
)

// A pattern is parsed by its language's own grammar, so its extra syntax is first spelled as names.
const (
	dots         = "__dots"
	deep         = "__deep"
	variableMark = "__one_"
	sequenceMark = "__many_"
	// typedMark is followed by the index of the type, an underscore and the variable's name.
	typedMark = "__typed_"
	// anyType stands where a declaration needs a type that the pattern leaves out.
	anyType = variableMark + "_ "
	// capital makes a name that Ruby takes for a class's.
	capital = "C"
)

var (
	// Go and TypeScript write a typed metavariable as ($X : T), and Java as (T $X).
	typeAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\(\s*\$([A-Z_][A-Z0-9_]*)\s*:\s*([\w.*\[\]<>]+)\s*\)`)
	})
	typeFirst = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\(\s*([$\w.\[\]]+(?:<[$\w.<>?, ]*>)?)\s+\$([A-Z_][A-Z0-9_]*)\s*\)`)
	})
)

// speller rewrites a pattern as code.
type speller struct {
	family syntax.Language
	// other picks the second spelling wherever the pattern leaves two open.
	other bool

	out   strings.Builder
	open  []opening
	types []string
}

type opening struct {
	bracket byte
	// declares is true for the parentheses around a function's parameters.
	declares bool
	// isNamed is true for those of an annotation whose arguments have names, and isClass for a class's braces.
	isNamed, isClass bool
}

func (s *speller) spell(pattern string) string {
	for rest := pattern; rest != ""; {
		rest = rest[s.next(rest):]
	}
	return s.out.String()
}

// next spells the first piece of the text and returns its length.
func (s *speller) next(rest string) int {
	switch c := rest[0]; {
	case c == '"' || c == '\'' || c == '`':
		quoted := rest[:quotedLength(rest)]
		if c == '`' && s.family == syntax.JavaScript ||
			s.family == syntax.Python && strings.HasSuffix(s.out.String(), "f") ||
			s.family == syntax.Ruby && c != '\'' && strings.Contains(quoted, "#{") {
			s.interpolated(quoted)
			return len(quoted)
		}
		return s.keep(quoted)
	case strings.HasPrefix(rest, "//") && s.family != syntax.Python, c == '#' &&
		(s.family == syntax.Python || s.family == syntax.Ruby):
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	case strings.HasPrefix(rest, "<..."):
		s.open = append(s.open, opening{bracket: '<'})
		s.keep(deep + "(")
		return len("<...")
	case strings.HasPrefix(rest, "...>") && s.innermost().bracket == '<':
		s.close()
		s.keep(")")
		return len("...>")
	case strings.HasPrefix(rest, "$...") && NameLength(rest[4:]) > 0:
		length := 4 + NameLength(rest[4:])
		s.list(sequenceMark+rest[4:length], rest[length:])
		return length
	case strings.HasPrefix(rest, "...") && !s.isSpread(rest[3:]):
		s.list(dots, rest[3:])
		return 3
	case c == '$' && NameLength(rest[1:]) > 0:
		return s.variable(rest)
	case c == '(':
		if length := s.typed(rest); length > 0 {
			return length
		}
		s.open = append(s.open, s.parenthesis(rest))
	case c == '{' && s.needsSemicolons() && strings.ContainsAny(lastByte(s.out.String()), "=]("):
		s.open = append(s.open, opening{bracket: '['}) // an array's elements
	case c == '[' || c == '{':
		s.open = append(s.open, opening{bracket: c, isClass: c == '{' && slices.Contains(s.head(), "class")})
	case c == ')' || c == ']' || c == '}':
		s.close()
	}
	return s.keep(rest[:1])
}

// interpolated spells the code between the braces of a string.
func (s *speller) interpolated(quoted string) {
	for {
		text, rest, _ := strings.Cut(quoted, "{")
		code, after, closed := strings.Cut(rest, "}")
		if !closed {
			s.keep(quoted)
			return
		}
		if code == "..." {
			code = "$_"
		}
		s.keep(text + "{" + (&speller{family: s.family}).spell(code) + "}")
		quoted = after
	}
}

func (s *speller) keep(text string) int {
	s.out.WriteString(text)
	return len(text)
}

func (s *speller) close() { s.open = s.open[:max(0, len(s.open)-1)] }

// lastByte returns the last byte that is no space, if there is one.
func lastByte(text string) string {
	text = strings.TrimRight(text, " \t\n")
	return text[max(0, len(text)-1):]
}

func quotedLength(text string) int {
	for at := 1; at < len(text); at++ {
		if text[at] == text[0] {
			return at + 1
		} else if text[at] == '\\' && text[0] != '`' {
			at++
		}
	}
	return 1
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// NameLength measures the name of a metavariable, which is in capitals. It is 0 if there is none.
func NameLength(text string) int {
	length := len(text) - len(strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))
	if length < len(text) && isWordByte(text[length]) && text[length] != '$' || length > 0 && text[0] <= '9' {
		return 0
	}
	return length
}

// IsMetavariable reports whether the whole text is one metavariable, such as $X.
func IsMetavariable(text string) bool {
	return len(text) > 1 && text[0] == '$' && NameLength(text[1:]) == len(text)-1
}

// isSpread reports whether three dots are the language's own: ...rest, args... or String... names.
func (s *speller) isSpread(after string) bool {
	before := s.out.String()
	return after != "" && (isWordByte(after[0]) || after[0] == '[' || after[0] == '*') ||
		before != "" && isWordByte(before[len(before)-1])
}

func (s *speller) needsSemicolons() bool {
	return slices.Contains([]syntax.Language{syntax.Java, syntax.CSharp, syntax.C, syntax.PHP, syntax.Rust}, s.family)
}

func (s *speller) innermost() opening {
	if len(s.open) == 0 {
		return opening{}
	}
	return s.open[len(s.open)-1]
}

// standsAlone reports whether what comes next is a whole statement.
func (s *speller) standsAlone(after string) bool {
	after = strings.TrimLeft(after, " \t") + "\n"
	bracket := s.innermost().bracket
	return (bracket == 0 || bracket == '{') && strings.Contains("{};:", lastByte(s.out.String())) &&
		(after[0] == '\n' || after[0] == '}' || isWordByte(after[0]))
}

// opensForLoop reports whether the text so far ends with `for (`, and not with a call such as wait_for(.
func (s *speller) opensForLoop() bool {
	head, isOpen := strings.CutSuffix(s.out.String(), "(")
	head, isFor := strings.CutSuffix(strings.TrimRight(head, " "), "for")
	return isOpen && isFor && (head == "" || !isWordByte(head[len(head)-1]) && !strings.HasSuffix(head, "."))
}

// list spells something that stands for any number of statements, parameters or elements.
func (s *speller) list(name, after string) {
	around, next := s.innermost(), strings.TrimLeft(after, " \t")+"\n"
	if s.family == syntax.Ruby && strings.HasSuffix(s.out.String(), ":") {
		s.keep(" ")
	}
	switch {
	case around.isNamed && strings.ContainsAny(lastByte(s.out.String()), "(,"):
		name += "=" + name
	case around.isClass && s.family == syntax.PHP && s.standsAlone(after):
		name = "const " + name + "=" + name + ";"
	case s.family == syntax.JavaScript && s.other && lastByte(s.out.String()) == "=" && s.head()[0][0] == '<':
		name = "{" + name + "}" // an attribute's value
	case !s.needsSemicolons() && around.bracket == '{' && s.standsAlone(after) && isWordByte(next[0]):
		name += "\n"
	case around.bracket == '{' && s.family == syntax.Ruby && s.other &&
		strings.ContainsAny(lastByte(s.out.String()), "{,"):
		name += ": " + name
	case s.needsSemicolons() && s.standsAlone(after) && !s.other && s.family != syntax.PHP && s.family != syntax.Rust:
		name = "int " + name + ";" // also a member of a class
	case s.needsSemicolons() && s.standsAlone(after) && !s.other:
		name += ";"
	case around.declares && s.family == syntax.PHP:
		name = "$" + name
	case around.declares && s.needsSemicolons() && s.family != syntax.Rust:
		name = "int " + name
	case strings.HasPrefix(after, ")") && s.opensForLoop():
		name = ";" + name + ";"
	case around.bracket == '(' && s.family == syntax.Go &&
		strings.HasPrefix(strings.TrimSpace(s.out.String()), "import") && !strings.Contains(s.out.String(), ")"):
		name = ""
	case around.bracket == '{' && s.family == syntax.Python && s.other && lastByte(s.out.String()) != ":":
		name += ": " + name
	}
	s.keep(name)
}

func (s *speller) variable(rest string) int {
	length := 1 + NameLength(rest[1:])
	name := rest[1:length]
	if s.family == syntax.PHP {
		if slices.Contains(strings.Fields("_GET _POST _REQUEST _COOKIE _FILES _SERVER _SESSION _ENV GLOBALS"), name) {
			return s.keep(rest[:length])
		}
		if before := strings.Fields(" . " + s.out.String()); before[len(before)-1] != "function" &&
			before[len(before)-1] != "class" {
			s.keep("$")
		}
	}
	after := strings.TrimLeft(rest[length:], " \t") + "\n"
	isStatement := s.needsSemicolons() && s.innermost().bracket == '{' && s.standsAlone(after) &&
		!isWordByte(after[0]) && !s.other
	switch previous := append([]string{""}, s.head()...); {
	case s.family == syntax.Ruby && (strings.HasSuffix(s.out.String(), "::") && after[0] != '(' ||
		slices.Contains([]string{"class", "module"}, previous[len(previous)-1])):
		s.keep(capital)
	case s.innermost().declares && s.isTyped() && strings.ContainsAny(lastByte(s.out.String()), "(,") &&
		strings.ContainsAny(after[:1], ",)"):
		s.keep(anyType)
	case s.isTyped() && len(previous) == 1 && after[0] == '(' && opensBody(after):
		s.keep(anyType)
	}
	if s.keep(variableMark + name); isStatement {
		s.keep(";")
	}
	return length
}

// followsDeclaredName reports whether the text so far ends as the head of a function does: a type, then a name.
func (s *speller) followsDeclaredName() bool {
	words := strings.Fields(s.out.String())
	if len(words) < 2 {
		return false
	}
	kind, name := words[len(words)-2], words[len(words)-1]
	last := kind[len(kind)-1]
	return !strings.ContainsAny(name, ".@([=") &&
		(isWordByte(last) || len(kind) > 2 && (last == '>' || strings.HasSuffix(kind, "[]"))) &&
		!slices.Contains(strings.Fields("new return throw else await echo yield"),
			kind[strings.LastIndexAny(kind, "(={")+1:])
}

// typed spells a metavariable with a type, and returns its length, or 0 if there is none.
func (s *speller) typed(rest string) int {
	before := strings.TrimRight(s.out.String(), " ")
	if before != "" && isWordByte(before[len(before)-1]) && !strings.HasSuffix(before, "return") ||
		!strings.Contains(rest, "$") {
		return 0
	}
	var whole, name, written string
	if (s.family == syntax.Go || s.family == syntax.JavaScript) && strings.Contains(rest, ":") {
		if found := typeAfter().FindStringSubmatch(rest); found != nil &&
			!strings.HasPrefix(strings.TrimSpace(rest[len(found[0]):]), "=>") {
			whole, name, written = found[0], found[1], found[2]
		}
	} else if s.needsSemicolons() {
		if found := typeFirst().FindStringSubmatch(rest); found != nil {
			whole, name, written = found[0], found[2], found[1]
		}
	}
	if whole != "" {
		s.keep(typedMark + strconv.Itoa(len(s.types)) + "_" + name)
		s.types = append(s.types, strings.ReplaceAll(written, " ", ""))
	}
	return len(whole)
}

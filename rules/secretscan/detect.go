package secretscan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/provider"
)

// scan is the search of one text: a file, or a decoded stretch of one.
type scan struct {
	path  string
	text  []byte
	found []candidate
	// plain holds the values under credentials' names that are not reported.
	plain []source.Span
	// inCode reports whether a position is in a program and outside its strings and comments.
	inCode func(at int) bool
	// Lexers note how far they have read, so that no stretch is read over and over.
	namesFrom, tokensFrom, headersFrom, keysFrom, manifestsFrom, hashesFrom int
	// hashes counts the password hashes so far.
	hashes      int
	hasEntities bool
	// computes says, for the hashes that were asked about, whether the text calls them.
	computes map[string]bool
	// holdsCredentials marks a file that exists for them, where even a plain word is a password.
	holdsCredentials bool
	hasLineValues    bool
	// promises holds what each name promises. A log repeats a few names on every line.
	promises map[string]promise
}

// strength is how sure the evidence is. With the file's role, it sets the severity.
type strength uint8

const (
	// none is no secret. A candidate without strength vetoes vaguer readings of its text.
	none strength = iota
	// hidden is masked, but not reported.
	hidden
	weak
	fair
	strong
	// certain blocks even in tests and documentation.
	certain
)

// candidate is a possible secret, of either a generic kind or a provider's format.
type candidate struct {
	source.Span
	strength strength
	kind     *kind
	issued
}

type issued struct {
	provider *provider.Provider
	format   *provider.Format
}

func (s *scan) add(span source.Span, k *kind, evidence strength) {
	if evidence != none {
		s.found = append(s.found, candidate{Span: span, strength: evidence, kind: k})
	}
}

// veto keeps a value that is public on purpose from being taken for a generic secret.
func (s *scan) veto(span source.Span, k *kind) {
	s.found = append(s.found, candidate{Span: span, kind: k})
}

func (s *scan) source(span source.Span) []byte { return s.text[span.Start:span.End] }

func between(start, end int) source.Span { return source.Span{Start: start, End: end} }

// lexer reads the text around one keyword hit.
type lexer struct {
	keyword string
	read    func(s *scan, at int)
}

type index struct {
	matcher *keyword.Matcher
	// The matcher's words are the anchors of the shapes, then the keywords of the lexers.
	shapes []anchoredShape
	lexers []lexer
}

var loadIndex = sync.OnceValue(func() *index {
	x := &index{shapes: anchoredShapes(), lexers: slices.Concat(nameLexers(), commandLexers(), callLexers(),
		hashLexers(), []lexer{
			{"://", (*scan).readURL}, {"@tcp(", (*scan).readDSN}, {"oracle:thin:", (*scan).readOracleURL},
			{"sig=", (*scan).readSignature}, {"signature=", (*scan).readSignature},
			{"basic ", (*scan).readBasic}, {"bearer ", (*scan).readBearer}, {"eyJ", (*scan).readJWT},
			{"private key", (*scan).readPEM}, {"private-lines:", (*scan).readPuTTY}, {"kty", (*scan).readJWK},
			{"static key v1-", (*scan).readStaticKey}, {"</InverseQ>", (*scan).readXMLKey},
			{"kind: Secret", (*scan).readKubernetesSecret}, {"cookie", (*scan).readCookies},
			{"密码", (*scan).readChinesePassword}, {`".toCharArray(`, (*scan).readCharArray},
			{"&quot;", (*scan).noteEntity}, {"&apos;", (*scan).noteEntity}, {"&#3", (*scan).noteEntity},
			{"&#x2", (*scan).noteEntity},
		})}
	words := make([]string, 0, len(x.shapes)+len(x.lexers))
	for _, shape := range x.shapes {
		words = append(words, shape.anchor)
	}
	for _, l := range x.lexers {
		words = append(words, l.keyword)
	}
	x.matcher = keyword.New(words)
	return x
})

func detect(path string, text []byte) []rule.Secret {
	s := &scan{path: path, text: text, inCode: codeFinder(path, text), holdsCredentials: holdsCredentials(path)}
	s.hasLineValues = hasLineValues(path)
	s.readKeywords()
	s.readBase64(encodingLayers)
	s.readEscapedLines()
	s.readCredentialFile()
	var secrets []rule.Secret
	for _, value := range s.plain {
		secrets = append(secrets, rule.Secret{Span: between(value.Start, s.trueEnd(value)), Plain: true})
	}
	if len(s.found) == 0 {
		return secrets
	}
	inProduct, inlineTests := isProductFile(path), source.InlineTests(path, text)
	for _, c := range s.settled() {
		// No authority certifies localhost, so a key that is named for it serves only in development.
		if c.kind == &privateKey && strings.Contains(path[strings.LastIndexByte(path, '/')+1:], "localhost") {
			c.strength = min(c.strength, fair)
		}
		if c.strength != none {
			secrets = append(secrets, c.secret(inProduct && !inlineTests.Hold(c.Start)))
		}
		if c.strength == none || c.kind == &privateKey {
			continue
		}
		if end := s.trueEnd(c.Span); end > c.End {
			secrets = append(secrets, rule.Secret{Span: between(c.Start, end)})
		}
	}
	return secrets
}

func (s *scan) readKeywords() {
	x := loadIndex()
	for at, word := range x.matcher.All(s.text) {
		if word < len(x.shapes) {
			s.readToken(&x.shapes[word], at)
		} else {
			x.lexers[word-len(x.shapes)].read(s, at)
		}
	}
}

// settled leaves one candidate for each stretch of text: the most specific reading, masking all that any of them
// covers.
func (s *scan) settled() []candidate {
	slices.SortStableFunc(s.found, func(a, b candidate) int { return cmp.Compare(a.Start, b.Start) })
	var kept []candidate
	for rest := s.found; len(rest) > 0; {
		best, whole := rest[0], rest[0].Span
		for rest = rest[1:]; len(rest) > 0 && rest[0].Start < whole.End; rest = rest[1:] {
			whole.End = max(whole.End, rest[0].End)
			if cmp.Or(cmp.Compare(rest[0].specificity(), best.specificity()),
				cmp.Compare(rest[0].strength, best.strength)) > 0 {
				best = rest[0]
			}
		}
		kept = append(kept, best)
		for _, margin := range []source.Span{between(whole.Start, best.Start), between(best.End, whole.End)} {
			if best.strength != none && len(bytes.TrimSpace(s.source(margin))) > 0 {
				kept = append(kept, candidate{Span: margin, strength: hidden})
			}
		}
	}
	return kept
}

func (c *candidate) specificity() int {
	switch {
	case c.kind == &privateKey:
		return 3
	case c.provider != nil:
		return 2
	case c.kind == &webToken:
		return 1
	}
	return 0
}

func (c *candidate) secret(inProduct bool) rule.Secret {
	secret := rule.Secret{Span: c.Span, Severity: report.Note, Confidence: report.High}
	switch {
	case c.strength == hidden:
		return rule.Secret{Span: c.Span}
	case c.strength == certain, c.strength == strong && inProduct:
		secret.Severity = report.Error
	case c.strength == fair && inProduct:
		secret.Severity, secret.Confidence = report.Warning, report.Medium
	case c.strength == fair:
		secret.Confidence = report.Medium
	case c.strength == weak:
		secret.Confidence = report.Low
	}
	if c.provider == nil {
		secret.Rule, secret.Message, secret.Help = c.kind.rule, c.kind.message, c.kind.help
		return secret
	}
	secret.Rule, secret.Help = ProviderRule(c.provider), c.provider.Remedy()+thenMoveIt
	secret.Message = "this " + c.provider.Name + " " + c.format.Kind + " is exposed"
	if c.format.Evidence == provider.Identifier && c.strength == weak {
		secret.Message = "only the id of this " + c.provider.Name + " " + c.format.Kind +
			" is here, not its secret half"
	}
	return secret
}

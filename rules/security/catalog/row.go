// Package catalog is what the security pack knows of languages and libraries, as tables of rows.
//
// A row's patterns are matched against the path of an expression, such as "os.system()" for a
// call, "flask.request.args" for a member and "document.title=" for an assignment, a keyword
// argument or an entry of a literal. In a pattern, * stands for any text and {a,b} for a choice.
// A path starts with "~" where only a variable's name is known, and with "@" once a row has
// given the object a short name. In Java, Kotlin, C# and PHP, a class needs no package.
package catalog

// Kinds is a set of weaknesses.
type Kinds uint32

// The weaknesses that data flows to, then those that are a matter of one setting or call.
const (
	SQL Kinds = 1 << iota
	NoSQL
	Command
	Code
	Template
	Path
	XSS
	SSRF
	Redirect
	Deserialisation
	XXE
	LDAP
	XPath
	Trust
	// Unquoted is no weakness: a value is safe from it once it is known to start with a quote.
	Unquoted
	// Examined is none either: some test that is not understood has looked at the value.
	Examined
	// OwnAddress marks the address that was requested, which leads nowhere else until a part is taken from it.
	OwnAddress
	// NeedsQuotes marks a value that is escaped for SQL, and so harmless only between quotes.
	NeedsQuotes

	WeakCipher
	WeakHash
	WeakRandom
	Certificate
	JWT
	Cookie
	Debug
	CSRF
	CORS
	Escaping
	Overflow
	RemoteScript

	// Flows holds every kind that data flows to.
	Flows = Examined - 1
	// URL holds the kinds that depend on where an address leads.
	URL = SSRF | Redirect
)

// Effect is what a row says of the expressions that it matches.
type Effect uint8

// The effects.
const (
	Rename    Effect = iota // the object goes by the row's Name from here on
	Source                  // it is request input, harmless for the row's Kinds
	Sink                    // the row's Arguments must not be input
	Setting                 // it is a weakness by itself
	Sanitiser               // the result is harmless for the row's Kinds
	Decoder                 // the result is dangerous again for the row's Kinds
	Carrier                 // the result is made of the receiver and the arguments
	View                    // the same, and a check on the result holds for them too
	Host                    // it is the host of an address: a check on it settles where the address leads
	Folder                  // it is the folder of a path: a check on it settles where the path leads
	Lookup                  // the result is stored data, whatever was asked for
	Validator               // a true result means that the Arguments are harmless for the row's Kinds
	Assertion               // the same holds once the call returns
	Part                    // it is a member, or a place assigned to, where input is harmless for the row's Kinds
	Container               // the result is a new, empty or copied, collection
	Formatter               // it fills its first argument's placeholders with the others
	Forwarder               // it calls the function that it is given with the arguments that follow
	Exit                    // it does not return
)

// Row is one fact.
type Row struct {
	Effect   Effect
	Kinds    Kinds
	Patterns string
	Name     string
	// Arguments holds selectors, parted by spaces: a position from 0, "1+" for all from there on,
	// a keyword or option name, "receiver", or "argv" for what a command line would run.
	Arguments string
	// Tested is the kind that a sink's input must be harmless for, if it is not the row's own.
	Tested Kinds
	// Mentions holds words of which the file must have one, and Lacks words that it must not have.
	Mentions, Lacks string
	// Hatch marks a sink whose purpose is to skip a protection, so that any unknown value is worth a note.
	// Direct marks one that runs a program without a shell, where an unknown value is not.
	Hatch, Direct bool
	// Declared marks a team's own row, which holds for the project's functions too.
	Declared bool
	// When, if set, must hold for the row to apply.
	When func(Site) bool
	// Doubt, if it holds, lowers what the row reports by one level.
	Doubt func(Site) bool
}

func rename(name, patterns string) Row { return Row{Effect: Rename, Name: name, Patterns: patterns} }

// source is input that may be a parsed object, and textSource input that is always text.
func sources(patterns string) Row    { return Row{Effect: Source, Patterns: patterns} }
func textSource(patterns string) Row { return Row{Effect: Source, Kinds: NoSQL, Patterns: patterns} }

// ownAddress is the address that was requested. Redirecting to the whole of it is harmless.
func ownAddress(patterns string) Row {
	return Row{Effect: Source, Kinds: NoSQL | URL | OwnAddress, Patterns: patterns}
}

func sink(kind Kinds, arguments, patterns string) Row {
	return Row{Effect: Sink, Kinds: kind, Arguments: arguments, Patterns: patterns}
}

func setting(kind Kinds, patterns string) Row {
	return Row{Effect: Setting, Kinds: kind, Patterns: patterns}
}

func sanitiser(kinds Kinds, patterns string) Row {
	return Row{Effect: Sanitiser, Kinds: kinds, Patterns: patterns}
}

func decoder(kinds Kinds, patterns string) Row {
	return Row{Effect: Decoder, Kinds: kinds, Patterns: patterns}
}

func validator(kinds Kinds, arguments, patterns string) Row {
	return Row{Effect: Validator, Kinds: kinds, Arguments: arguments, Patterns: patterns}
}

func assertion(kinds Kinds, arguments, patterns string) Row {
	return Row{Effect: Assertion, Kinds: kinds, Arguments: arguments, Patterns: patterns}
}

func part(kinds Kinds, patterns string) Row {
	return Row{Effect: Part, Kinds: kinds, Patterns: patterns}
}

func plain(effect Effect, patterns string) Row { return Row{Effect: effect, Patterns: patterns} }

func (r Row) when(condition func(Site) bool) Row {
	r.When = condition
	return r
}

func (r Row) doubt(condition func(Site) bool) Row {
	r.Doubt = condition
	return r
}

func (r Row) mentions(words string) Row {
	r.Mentions = words
	return r
}

func (r Row) lacks(words string) Row {
	r.Lacks = words
	return r
}

func (r Row) hatch() Row {
	r.Hatch = true
	return r
}

func (r Row) direct() Row {
	r.Direct = true
	return r
}

func (r Row) runsAsCode() Row {
	r.Tested = Code
	return r
}

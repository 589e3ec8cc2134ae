// Package model is what the security pack knows of languages and libraries, as tables of rows: sources, sinks,
// sanitisers and propagators. The built-in rows, a team's `taint` settings and matched syntax nodes all take this form.
//
// A row's patterns are matched against the path of an expression: "os.system()" for a call, "flask.request.args" for a
// member, and "document.title=" for an assignment, a keyword argument or an entry of a literal. In a pattern, * stands
// for any text and {a,b} for a choice. Only rows that also describe members spell the "()" out. A path starts with:
//
//	~  where only a variable's name is known, as in "~cursor.execute()"
//	@  once a row has given the object a short name, as in "@request.args"
//	#  for what is no expression, such as a parameter; see events.go
//
// In Java, Kotlin, C# and PHP, a class needs no package. This row, for example, says that the first argument of
// subprocess.run is a command if the call asks for a shell:
//
//	sink(Command, "0 args", "subprocess.run").when(on("shell"))
package model

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

// Effect is what a row says of the expressions that it matches.
type Effect uint8

// The effects.
const (
	Rename    Effect = iota // the object goes by the row's Name from here on
	Source                  // it is input with the row's Label, harmless for the row's Kinds
	Sink                    // the row's Arguments must not be input
	Setting                 // it is a weakness by itself
	Sanitiser               // the result is harmless for the row's Kinds
	Decoder                 // the result is dangerous again for the row's Kinds
	Carrier                 // the result is made of the receiver and the arguments
	View                    // the same, and a check on the result holds for them too; it gains the row's Kinds
	Host                    // it is the host of an address: a check on it settles where the address leads
	Folder                  // it is the folder of a path: a check on it settles where the path leads
	Lookup                  // the result is stored data, whatever was asked for
	Store                   // the call writes its Arguments to a database
	Validator               // a true result means that the Arguments are harmless for the row's Kinds
	Assertion               // the same holds once the call returns
	Part                    // it is a member, or a place assigned to, where input is harmless for the row's Kinds
	Container               // the result is a new, empty or copied, collection
	Forwarder               // it calls the function that it is given with the arguments that follow
	Exit                    // it does not return
	Resource                // it reads a setting from a properties file, by the key in its Arguments
)

// The operations on text and collections that all languages share. The comments list the row's Arguments.
const (
	Length     Effect = iota + Resource + 1 // whole
	Equals                                  // one, other
	Differs                                 // one, other; the result is 0 if they are equal
	Rooted                                  // path, which starts at the root and is cleaned
	Schema                                  // schema, value
	Contains                                // whole, part
	Position                                // whole, part
	StartsWith                              // text, start
	CharAt                                  // text, position
	Concat                                  // text, text
	Format                                  // template, values...
	JoinText                                // list, separator
	Replace                                 // text, old, new
	Compile                                 // pattern
	Match                                   // pattern, text
	FullMatch                               // pattern, text
	Write                                   // buffer, text; it changes the buffer
	WriteAs                                 // buffer, template, values...; it changes the buffer
	Appended                                // list, items...
	Add                                     // list, items...; it changes the list
	Insert                                  // list, items...; it changes the list
	Extend                                  // collection, collection; it changes the first
	Put                                     // map, keys..., value; it changes the map
	Pop                                     // list, [position]; it removes the last item by default
	Shift                                   // list, [position]; it removes the first item by default
	Get                                     // collection, keys..., [default]
	Map                                     // list, function
	Keys                                    // map
)

// Suspicion says what a sink makes of a value that is not known to be input, nor to be harmless.
type Suspicion uint8

// The suspicions.
const (
	ByKind    Suspicion = iota // what is usual for the sink's kind
	Trusting                   // nothing: such values are the rule here
	IfBuilt                    // as ByKind, but only if the value is joined with constant text
	Noted                      // a note: the sink's purpose is to skip a protection
	Forbidden                  // a warning: the sink is unsafe by construction
)

// Row is one fact.
type Row struct {
	Effect   Effect
	Kinds    Kinds
	Label    Label
	Patterns []string
	// Name is the short name that a Rename gives. For a Setting it stands for all spellings of the same choice.
	Name string
	// Arguments holds selectors, parted by spaces: a position from 0, "1+" for all from there on, a keyword or
	// option name, "receiver", "argv" for what a command line would run, "operands" for what a program could take for
	// options, "first" for argument 0 or the first item of its tuple, "built" for the first text that has holes, or
	// "spread".
	Arguments string
	// Tested is the kind that a sink's input must be harmless for, if it is not the row's own.
	Tested    Kinds
	Suspicion Suspicion
	// Declared marks a team's own row, which holds for the project's functions too.
	Declared bool
	// Delimited says that an operation's pattern stands between delimiters, as in "/a+/i".
	Delimited bool
	// When must hold for the row to apply. Doubt, if it holds, lowers what the row reports by one level.
	When, Doubt Condition
	// Places, if set, picks the code that a Setting reports, in place of the site itself. Doubt is asked of each.
	Places func(*Site) []*ir.Node

	// These serve the rows of Model.Matches. Requires, if set, must accept the Names of the sources whose flows
	// the piece holds. InPlace makes a Source or a Sanitiser change the variable too. A Carrier writes to To.
	Requires func(labels []string) bool
	InPlace  bool
	To       source.Span

	// order is the row's place in its table.
	order int
}

func rename(name string, patterns ...string) Row {
	return Row{Effect: Rename, Name: name, Patterns: patterns}
}

// objectSource is request input that may be a parsed object, and textSource input that is always text.
func objectSource(patterns ...string) Row {
	return Row{Effect: Source, Label: Request, Patterns: patterns}
}

func textSource(patterns ...string) Row { return objectSource(patterns...).harmless(Structure) }

// ownAddress is the address that was requested. Redirecting to the whole of it is harmless.
func ownAddress(patterns ...string) Row { return textSource(patterns...).harmless(URL | OwnAddress) }

func sourceOf(label Label, patterns ...string) Row {
	return Row{Effect: Source, Label: label, Kinds: Structure | Trust, Patterns: patterns}
}

// entryName is the name of an archive's entry, which matters only as a path.
func entryName(patterns ...string) Row { return sourceOf(Archive, patterns...).harmless(Flows &^ Path) }

// listedName is the name of a file in a folder. Whoever may add files chooses it, and it matters only in a page.
func listedName(patterns ...string) Row { return sourceOf(Listing, patterns...).harmless(Flows &^ XSS) }

// supplied is a parameter that a framework fills with something other than input.
func supplied(patterns ...string) Row { return sanitiser(Flows, patterns...) }

func sink(kind Kinds, arguments string, patterns ...string) Row {
	return Row{Effect: Sink, Kinds: kind, Arguments: arguments, Patterns: patterns}
}

// contentType is a sink for the type of a reply. Input that is no danger in a page is none here either.
func contentType(arguments string, patterns ...string) Row {
	return sink(ContentType, arguments, patterns...).testedAs(XSS).doubt(always())
}

// patternSource is a sink for the text of a regular expression, in the first argument.
func patternSource(patterns ...string) Row {
	return sink(ChosenPattern, "0", patterns...).testedAs(SlowMatch).doubt(always())
}

// allowedOrigin is a sink for the origin that a reply lets use the visitor's credentials.
func allowedOrigin(arguments string, patterns ...string) Row {
	return sink(CORS, arguments, patterns...).testedAs(Redirect).doubt(always())
}

func setting(kind Kinds, patterns ...string) Row {
	return Row{Effect: Setting, Kinds: kind, Patterns: patterns}
}

func sanitiser(kinds Kinds, patterns ...string) Row {
	return Row{Effect: Sanitiser, Kinds: kinds, Patterns: patterns}
}

func decoder(kinds Kinds, patterns ...string) Row {
	return Row{Effect: Decoder, Kinds: kinds, Patterns: patterns}
}

func validator(kinds Kinds, arguments string, patterns ...string) Row {
	return Row{Effect: Validator, Kinds: kinds, Arguments: arguments, Patterns: patterns}
}

func assertion(kinds Kinds, arguments string, patterns ...string) Row {
	return Row{Effect: Assertion, Kinds: kinds, Arguments: arguments, Patterns: patterns}
}

func part(kinds Kinds, patterns ...string) Row {
	return Row{Effect: Part, Kinds: kinds, Patterns: patterns}
}

// resolver is a view of a path that takes its ".." away.
func resolver(patterns ...string) Row { return Row{Effect: View, Kinds: Resolved, Patterns: patterns} }

func plain(effect Effect, patterns ...string) Row { return Row{Effect: effect, Patterns: patterns} }

func operation(effect Effect, arguments string, patterns ...string) Row {
	return Row{Effect: effect, Arguments: arguments, Patterns: patterns}
}

func (r Row) when(conditions ...Condition) Row {
	r.When = all(conditions...)
	return r
}

func (r Row) doubt(conditions ...Condition) Row {
	r.Doubt = all(conditions...)
	return r
}

func (r Row) harmless(kinds Kinds) Row {
	r.Kinds |= kinds
	return r
}

func (r Row) suspects(suspicion Suspicion) Row {
	r.Suspicion = suspicion
	return r
}

func (r Row) called(name string) Row {
	r.Name = name
	return r
}

func (r Row) runsAsCode() Row { return r.testedAs(Code) }

func (r Row) testedAs(kind Kinds) Row {
	r.Tested = kind
	return r
}

func (r Row) standsOn(places func(*Site) []*ir.Node) Row {
	r.Places = places
	return r
}

func (r Row) delimited() Row {
	r.Delimited = true
	return r
}

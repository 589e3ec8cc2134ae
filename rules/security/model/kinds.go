package model

// Kinds is a set of weaknesses, and of marks that a flow carries.
type Kinds uint64

// The weaknesses that data flows to.
const (
	SQL Kinds = 1 << iota
	NoSQL
	Command
	Argument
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
	SlowMatch
	MassAssignment
	Prototype
	FixedPassword
	ClaimedRole
	// Custom is the one weakness of a model that a team's rule makes for itself.
	Custom

	// Examined marks a flow that a test has looked at, though the test is not understood.
	Examined
	// OwnAddress marks the address that was requested, which leads nowhere else until a part is taken from it.
	OwnAddress
	// NeedsQuotes marks a flow that is escaped for SQL, and so harmless only between quotes.
	NeedsQuotes
	// NeedsText marks a flow that has lost its angle brackets, and so is harmless only outside a tag.
	NeedsText
	// NoQuotes marks one that has lost its double quotes.
	NoQuotes
	// Rootless marks a path that was cleaned from the root, and so stays in any folder that it is joined to.
	Rootless
	// Unrooted marks a path that has lost its leading slashes, and so cannot name a host after a single one.
	Unrooted
	// Resolved marks a path that has no ".." left, and Prefixed one that starts with a known folder.
	// Only both together keep it in that folder.
	Resolved
	Prefixed

	// The rest are a matter of one call or setting.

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
	Backtracking
	Timing
	LoggedSecret
	PublicSecret
	ConstantKey
	ContentType
	ChosenPattern
	StackTrace

	// Flows holds every kind that data flows to.
	Flows = Examined - 1
	// URL holds the kinds that depend on where an address leads.
	URL = SSRF | Redirect
	// Structure holds the kinds that only a parsed object can attack, and no text.
	Structure = NoSQL | MassAssignment
	// StoredDangers holds the kinds for which input is followed through a database.
	StoredDangers = SQL | Command | Code | Template | Deserialisation | XSS
	// Syntax holds the kinds that a value cannot attack once it has only letters, digits and escapes.
	Syntax = Flows &^ (Trust | SlowMatch | FixedPassword | ClaimedRole)
)

// Label says who controls a flow. Labels rise with the trouble that is taken to follow them.
type Label uint8

// The labels.
const (
	// Unknown is the label of a finding that has no flow.
	Unknown Label = iota
	// Deferred stands for a name from another file, which is read only if it comes to matter.
	Deferred
	// Caller is a parameter of a public function. It is followed within its file.
	Caller
	// Any stands for whatever a caller may pass, when a function's summaries are compared.
	Any
	Stored
	Listing
	Archive
	Reply
	Message
	Tool
	Request
)

// IsInput reports whether an attacker is known or assumed to control such a flow.
func (l Label) IsInput() bool { return l >= Any }

// String names what is controlled, as the start of a sentence.
func (l Label) String() string {
	switch l {
	case Caller:
		return "a caller's value"
	case Stored:
		return "stored request input"
	case Listing:
		return "the name of a file on disk"
	case Archive:
		return "the name of an archive's entry"
	case Reply:
		return "a model's reply"
	case Message:
		return "a message's content"
	case Tool:
		return "an agent tool's argument"
	case Request:
		return "request input"
	}
	return "a value of unknown origin"
}

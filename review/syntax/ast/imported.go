package ast

// Imported is one imported module.
type Imported struct {
	// Node is the statement; in Go it is one line of the declaration. Python's `import a, b`
	// gives two values with the same node.
	Node *Node
	// Module is spelled as in the source, without quotes: "..models", "os/exec", "java.util.List",
	// "std::io". For a group, such as Rust's std::{fs, io}, it is the shared prefix.
	Module string
	// Alias is the module's own local name, if the statement gives one.
	Alias string
	// Names are the members taken from the module. JavaScript's default import is named "default".
	Names []ImportedName

	From       bool // it lists members: `from a import b`, `import {b} from "a"`, a::{b}
	Static     bool // `import static`, `using static`, `use function`, `use const`
	TypeOnly   bool // `import type`
	SideEffect bool // it binds nothing and is there for what it runs
	Wildcard   bool // it brings every member into scope, as C#'s `using` does
	Reexport   bool // `export ... from`, `pub use`, `global using`

	// Binds holds the local names that the statement defines, each with its full dotted path.
	Binds []Bind
}

// ImportedName is one member in an import.
type ImportedName struct {
	Span
	Name, Alias string
	TypeOnly    bool
}

// Bind says that a local name stands for a dotted path.
type Bind struct{ Local, Path string }

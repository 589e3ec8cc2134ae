package data

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/source"
)

// The limits of one file.
const (
	MaxDepth = 100
	// MaxValues counts each YAML alias as all that it stands for.
	MaxValues = 500_000
)

// Error says where a file stops making sense, or passes a limit. It leaves the file's name to the caller.
type Error struct {
	Line   int
	Reason string
	// PastLimit says that the file may well be valid, so that other programs act on what was not read here.
	PastLimit bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// ErrorAt returns an Error for the line that holds an offset.
func ErrorAt(file *source.File, offset int, reason string) error {
	return &Error{Line: file.LineOf(offset), Reason: reason}
}

// LimitAt is ErrorAt for a limit that the file passes.
func LimitAt(file *source.File, offset int, reason string) error {
	return &Error{Line: file.LineOf(offset), Reason: reason, PastLimit: true}
}

// IsPastLimit reports whether an error is that of a file which passes a limit.
func IsPastLimit(err error) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && fault.PastLimit
}

func tooDeep(file *source.File, offset int) error {
	return LimitAt(file, offset, fmt.Sprintf("values are nested past the limit of %d", MaxDepth))
}

type documentsKey struct{}

type documents struct {
	roots []*Node
	err   error
}

// Documents reads a file in the format that its extension names, and as INI if it names none.
// Only YAML can give several documents. The file is parsed once, so do not change the nodes.
func Documents(file *source.File) ([]*Node, error) {
	read := source.Remember(&file.Memo, documentsKey{}, func() documents {
		parse := INI
		switch strings.ToLower(path.Ext(file.Path)) {
		case ".yml", ".yaml":
			roots, err := YAML(file)
			return documents{roots, err}
		case ".json", ".jsonc", ".eslintrc":
			parse = JSON
		case ".toml":
			parse = TOML
		case ".xml":
			parse = XML
		}
		root, err := parse(file)
		if err != nil {
			return documents{err: err}
		}
		return documents{roots: []*Node{root}}
	})
	return read.roots, read.err
}

// Read returns the first of Documents. It is nil for an empty file, and for a nil one.
func Read(file *source.File) (*Node, error) {
	if file == nil {
		return nil, nil
	}
	roots, err := Documents(file)
	if len(roots) == 0 {
		return nil, err
	}
	return roots[0], err
}

// AsUTF8 puts "?" for each byte of a legacy encoding, which strict parsers refuse. Offsets hold.
func AsUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	text = bytes.Clone(text)
	for i := 0; i < len(text); {
		character, size := utf8.DecodeRune(text[i:])
		if character == utf8.RuneError && size == 1 {
			text[i] = '?'
		}
		i += size
	}
	return text
}

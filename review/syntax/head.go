package syntax

import (
	"bytes"
	"context"
	"slices"
)

// HasHead reports whether the language's imports can be found without parsing the whole file.
func (l Language) HasHead() bool {
	rules := l.row().grammar
	return rules != nil && rules.ImportLines != nil
}

// ParseHead builds the model of only as much of a text as holds its top-level imports.
// Imports inside later functions and modules may be missing from it.
func ParseHead(ctx context.Context, language Language, text []byte) (*File, error) {
	if !language.HasHead() {
		return Parse(ctx, language, text)
	}
	rules := language.row().grammar
	end := headEnd(text, rules.ImportLines, rules.HeadLines)
	head, err := TryParse(ctx, language, text[:end])
	if err == nil && head.HasErrors {
		// The cut may have fallen inside a string or a comment that only looks like code.
		return Parse(ctx, language, text)
	}
	return head, err
}

// headEnd finds the first unindented line of other code after the last import.
func headEnd(text []byte, importLines, headLines []string) int {
	end, offset, inHead := 0, 0, false
	for line := range bytes.Lines(text) {
		offset += len(line)
		startsLine := func(prefix string) bool {
			return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
		}
		letter := line[0] | 0x20
		if 'a' <= letter && letter <= 'z' || line[0] == '@' || line[0] == '_' || startsLine("#[") {
			inHead = slices.ContainsFunc(importLines, startsLine) ||
				inHead && slices.ContainsFunc(headLines, startsLine)
		}
		if inHead {
			end = offset
		}
	}
	return end
}

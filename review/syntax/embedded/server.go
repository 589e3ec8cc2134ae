package embedded

import (
	"bytes"
	"slices"
	"strings"
)

// ERB returns the Ruby in an ERB template's tags.
func ERB(file []byte) *Code {
	code := newCode(file)
	for at := find(file, 0, "<%"); at < len(file); at = find(file, at, "<%") {
		start := at + len("<%")
		if at = start; has(file, start, "%") {
			continue
		}
		at = find(file, start, "%>")
		if tag := bytes.TrimLeft(file[start:at], "=-"); !has(tag, 0, "#") {
			code.keep(at-len(tag), at-len(tag)+len(bytes.TrimSuffix(tag, []byte("-"))))
			code.glue("\n")
		}
	}
	return code
}

// bladeCalls are the directives that are read as a call of their name, and bladeValues those whose arguments are read.
var (
	bladeCalls  = []string{"dd", "dump", "ray"}
	bladeValues = strings.Fields("if elseif unless isset empty switch case while include includeIf includeWhen " +
		"extends section yield json js class style checked selected disabled can cannot props component")
)

// Blade returns the PHP in a Blade template's tags and directives.
func Blade(file []byte) *Code {
	code := newCode(file)
	code.glue("<?php ")
	statement := func(start int, closer string) int {
		end := find(file, start, closer)
		code.keep(start, end)
		code.glue("\n;")
		return end
	}
	for at := 0; at < len(file); at++ {
		switch c := file[at]; {
		case c != '{' && c != '@' && c != '<':
		case has(file, at, "{{--"):
			at = find(file, at, "--}}")
		case has(file, at, "@verbatim"):
			at = find(file, at, "@endverbatim")
		case has(file, at, "@{{"), has(file, at, "@@"):
			at += len("@{")
		case has(file, at, "{{"):
			at = statement(at+len("{{"), "}}")
		case has(file, at, "{!!"), has(file, at, "<?="):
			// Both print without escaping.
			code.glue("?>")
			code.put(at, []byte("<?="))
			at = statement(at+len("<?="), map[byte]string{'{': "!!}", '<': "?>"}[c])
		case has(file, at, "<?php"):
			at = statement(at+len("<?php"), "?>")
		case has(file, at, "@php") && skipLetters(file, at+1) == at+len("@php") &&
			!startsArguments(file, at+len("@php")):
			at = statement(at+len("@php"), "@endphp")
		case c == '@' && (at == 0 || !isLetter(file[at-1])):
			at = code.addDirective(at + 1)
		}
	}
	return code
}

func startsArguments(file []byte, at int) bool { return has(file, at, "(") || has(file, at, " (") }

// addDirective reads a directive such as @if($ready), and returns the last offset that it read.
func (c *Code) addDirective(start int) int {
	nameEnd := skipLetters(c.file, start)
	name := string(c.file[start:nameEnd])
	isLoop, isCall := name == "foreach" || name == "for", slices.Contains(bladeCalls, name)
	if !startsArguments(c.file, nameEnd) || !isLoop && !isCall && name != "php" && !slices.Contains(bladeValues, name) {
		return nameEnd - 1
	}
	open := find(c.file, nameEnd, "(")
	end := closing(c.file, open)
	if isLoop || isCall {
		c.keep(start, min(end+1, len(c.file)))
		c.glue(";")
		return end
	}
	c.glue("[")
	c.keep(open+1, end)
	c.glue("];")
	return end
}

package embedded

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Notebook returns the Python of a Jupyter notebook's code cells, as one module.
// Of a notebook that is not valid JSON it returns the cells before the fault.
func Notebook(file []byte) *Code {
	code, decoder := newCode(file), json.NewDecoder(bytes.NewReader(file))
	var metadata notebookMetadata
	eachField(decoder, func(name string) error {
		switch name {
		case "cells":
			return code.addCells(decoder)
		case "metadata":
			return decoder.Decode(&metadata)
		}
		return decoder.Decode(new(json.RawMessage))
	})
	if !metadata.isPython() {
		return newCode(file)
	}
	return code
}

type notebookMetadata struct{ Kernelspec struct{ Language string } }

func (m notebookMetadata) isPython() bool {
	return m.Kernelspec.Language == "" || strings.Contains(strings.ToLower(m.Kernelspec.Language), "python")
}

// NotebookGap says why Notebook does not return all the code of a file, or returns nothing if it does.
func NotebookGap(file []byte) string {
	var notebook struct {
		Cells    []struct{}
		Metadata notebookMetadata
	}
	switch {
	case len(bytes.TrimSpace(file)) == 0:
		return ""
	case json.Unmarshal(file, &notebook) != nil || notebook.Cells == nil:
		return "not a valid notebook"
	case !notebook.Metadata.isPython():
		return "a notebook that is not in Python"
	}
	return ""
}

// eachField calls read with the name of each field of the next object, and reports whether the object was whole.
func eachField(decoder *json.Decoder, read func(name string) error) bool {
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return false
	}
	for {
		token, err := decoder.Token()
		name, isName := token.(string)
		if !isName || read(name) != nil {
			return err == nil && !isName
		}
	}
}

func (c *Code) addCells(decoder *json.Decoder) error {
	_, err := decoder.Token()
	for isWhole := err == nil; isWhole && decoder.More(); {
		var isCode bool
		var start, end int
		isWhole = eachField(decoder, func(name string) error {
			var value json.RawMessage
			err := decoder.Decode(&value)
			switch name {
			case "cell_type":
				isCode = string(value) == `"code"`
			case "source":
				end = int(decoder.InputOffset())
				start = end - len(value)
			}
			return err
		})
		if isCode {
			c.addCell(start, end)
		}
	}
	_, err = decoder.Token()
	return err
}

// pythonMagics are the commands for a whole cell that leave it Python.
var pythonMagics = []string{"%%time", "%%capture", "%%prun", "%%debug"}

// addCell decodes a JSON string, or a list of them.
func (c *Code) addCell(start, end int) {
	opening := bytes.TrimLeft(c.file[start:end], "[\" \t\n")
	opensWith := func(magic string) bool { return has(opening, 0, magic) }
	if opensWith("%%") && !slices.ContainsFunc(pythonMagics, opensWith) {
		return
	}
	inString, startsLine := false, true
	for at := start; at < end; {
		run := at + max(0, bytes.IndexAny(c.file[at:end], `"\`))
		if inString && run > at {
			// IPython's %magic and !command lines become comments.
			if line := bytes.TrimLeft(c.file[at:run], " "); startsLine && (has(line, 0, "%") || has(line, 0, "!")) {
				c.keep(at, run-len(line))
				c.glue("pass #")
				at = run - len(line)
			}
			c.keep(at, run)
			startsLine = false
		}
		switch at = run + 1; c.file[run] {
		case '"':
			inString = !inString
		case '\\':
			var character string
			if at++; c.file[run+1] == 'u' {
				at += len("0000")
			}
			if json.Unmarshal(slices.Concat([]byte(`"`), c.file[run:at], []byte(`"`)), &character) == nil {
				c.put(at-len(character), []byte(character))
			}
			startsLine = character == "\n"
		}
	}
	c.glue("\n")
}

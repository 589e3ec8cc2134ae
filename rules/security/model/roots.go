package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// Most functions that take a path are meant to open any file. One that puts its parameter below a folder of its own,
// as in join(self.root, key), promises to stay there. Only then is a caller's value worth reporting as a path.

// isRoot reports whether a name says that its folder holds all the files that a store or a server may touch.
func isRoot(name string) bool {
	if len(name) < len("root") || !strings.Contains("trhy", string(name[len(name)-1]|0x20)) {
		return false
	}
	name = strings.TrimPrefix(name, "_")
	for _, start := range [...]string{"root", "base", "upload", "storage", "media", "static", "public"} {
		if len(name) >= len(start) && strings.EqualFold(name[:len(start)], start) {
			switch strings.TrimLeft(strings.ToLower(name[len(start):]), "s_") {
			case "dir", "directory", "folder", "path", "root":
				// Django and its like give this name to the folder of the program's own code.
				return name != "BASE_DIR" && name != "ROOT_DIR"
			}
		}
	}
	return name == "root"
}

func joinsPaths(function string) bool {
	return slices.Contains([]string{"join", "resolve", "combine", "file", "get", "of"}, strings.ToLower(function))
}

// startsPathAsRoot reports whether the name between two offsets of a text is such a folder, and starts a path.
func startsPathAsRoot(text string, start, end int) bool {
	isExtended := strings.HasPrefix(text[end:], " / ") || strings.HasPrefix(text[end:], ".resolve(")
	if !isExtended && !strings.HasPrefix(text[end:], ",") || !isRoot(text[start:end]) {
		return false
	}
	before := text[max(0, start-nearby):start]
	call := occurrence{before: before[:max(0, strings.LastIndexByte(before, '('))]}
	return isExtended || joinsPaths(call.owner())
}

// startsPathBelowRoot reports whether a site is such a folder, and its statement goes on from it with "/".
func startsPathBelowRoot(s *Site) bool {
	if !isRoot(s.Node.LastName()) {
		return false
	}
	for node := range s.Statement.Walk() {
		if node.Is(ir.Binary) && node.Text == ir.Descend && node.At(0) == s.Node {
			return true
		}
	}
	return false
}

// HidesPath reports whether a parameter's name says that it is a key, so that its callers do not expect it to become
// a path, and pass on what strangers give them.
func HidesPath(parameter *ir.Parameter) bool {
	return words.Has(parameter.Name, "key", "id", "slug", "token", "url", "uri", "username", "bucket", "upload")
}

// JoinsBelowRoot reports whether a function puts one of its parameters below a folder that the caller does not choose.
func JoinsBelowRoot(function *ir.Function, parameter *ir.Parameter) bool {
	isParameter := func(node *ir.Node) bool { return node.Is(ir.Load) && node.Variable.Root().Parameter == parameter }
	for node := range function.Code().Body.WalkAll() {
		var parts []*ir.Node
		if node.Is(ir.Binary) && node.Text == ir.Descend {
			parts = node.Operands
		} else if node.LastName() == "resolve" && isRoot(node.Receiver().LastName()) {
			parts = append([]*ir.Node{node.Receiver()}, node.Arguments()...)
		} else if joinsPaths(node.LastName()) {
			parts = node.Arguments()
		}
		if len(parts) < 2 || !isRoot(parts[0].LastName()) ||
			parts[0].Is(ir.Load) && !parts[0].Variable.Root().Global {
			continue
		}
		if slices.ContainsFunc(parts[1:], func(part *ir.Node) bool { return reaches(part, isParameter, operands) }) {
			return true
		}
	}
	return false
}

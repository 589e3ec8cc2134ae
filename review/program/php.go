package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type php struct{ standalone }

func (l php) locate(from *ir.Module, class string) string {
	return modules.PHPClass(l.Tree, from.Path, class)
}

func (l php) open(location, class string) Symbol {
	name := lastName(class)
	return l.defined(location, name)
}

func (l php) free(from *ir.Module, name string) Symbol {
	return l.open(l.home(from, &ir.Node{Op: ir.Name, Text: name}), name)
}

func (l php) home(from *ir.Module, node *ir.Node) string {
	name := node.Text
	if !node.Is(ir.Name) || strings.HasPrefix(name, "$") {
		return ""
	}
	for _, included := range from.Wildcards {
		file := cmp.Or(modules.Beside(l.Tree, from.Path, included),
			modules.FirstFile(l.Tree, strings.TrimLeft(included, "./")))
		if file != "" && len(l.declaring([]string{file}, name, "function", "class")) > 0 {
			return file
		}
	}
	// Code without namespaces defines its functions and classes anywhere, and includes them somehow.
	if location := l.locate(from, name); location != "" || from.Package != "" || strings.Contains(name, ".") {
		return location
	}
	return append(nearestFirst(slices.Clone(l.defining(name)), from.Path), "")[0]
}

type definingKey string

// defining lists the files that define a function or a class at the start of a line. It parses none of them.
func (l php) defining(name string) []string {
	keywords := []string{"function", "class", "interface", "trait"}
	return source.Remember(l.memo, definingKey(name), func() []string {
		files := source.MentioningAfter(l.Tree, name, l.Mentioning(syntax.PHP, name), keywords...)
		return slices.DeleteFunc(files, func(path string) bool {
			defines := false
			l.Tree.Borrow(path, func(file *source.File) {
				text := file.String()
				for at := range source.Words(text, name) {
					const longestStart = 100
					before := text[max(0, at-longestStart):at]
					words := strings.Fields(strings.TrimRight(before[strings.LastIndexByte(before, '\n')+1:], "&"))
					words = slices.DeleteFunc(words, func(word string) bool {
						return slices.Contains([]string{"<?php", "abstract", "final", "readonly"}, word)
					})
					defines = defines || len(words) == 1 && slices.Contains(keywords, words[0])
				}
			})
			return !defines
		})
	})
}

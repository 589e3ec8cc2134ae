package syntax_test

import (
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Each document calls exactly the functions one and two.
var documents = map[string]string{
	"a.ipynb": `{"cells": [{"cell_type": "markdown", "source": ["no()"]},
		{"source": ["%load no()\n", "if a:\n", "    one(\"\u00e9\", \\\n", "  1)"], "cell_type": "code", ` +
		`"outputs": [{"source": "no()"}]},
		{"cell_type": "code", "source": "%%bash\nno()"}, ` +
		`{"cell_type": "code", "source": "b = 1\n!no()\ntwo()"}], "metadata": {}}`,
	"a.HTML": `<!-- <script>no()</script> --><p title="<script>">no()</p><a onClick="one(1)">
		<script type="text/template">no()</script><SCRIPT type=module>two()</SCRIPT>`,
	"a.html.twig": `<script>{% if no() %}one({{ no() }}, "{{ no("a") }}"){% endif %}
		two()</script>`,
	"a.blade.php": "{{-- {{ no() }} --}} @{{ no() }} a@if(no()) @media (a: 1) @if (one(')')) <p>no()</p> @endif\n" +
		"@php two() @endphp",
	"a.html.erb": "<%# no() %><%% no() %><% if one() -%>no()<%= two() # why %><% end %>",
	"a.vue":      `<template><a @click="one()">{{ a }}</a></template><script lang="ts">let a: number = two()</script>`,
	"a.svelte": "<style>a { color: no() }</style>" +
		"{#each a as b}<a on:click={() => one('}')}>no()</a>{/each}{@html two()}",
}

func TestEmbeddedCodeHasTheFilesOffsets(t *testing.T) {
	for path, text := range documents {
		code, err := syntax.Parse(t.Context(), syntax.Detect(path, nil), []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var called []string
		for call := range code.All(ast.Call) {
			callee := call.Child(ast.AsCallee)
			called = append(called, callee.Text(), text[callee.Start:callee.End])
		}
		if code.HasErrors || !slices.Equal(called, []string{"one", "one", "two", "two"}) {
			t.Errorf("%s calls %q in %s", path, called, code.Root)
		}
	}
}

func TestEveryCutOfADocumentParses(t *testing.T) {
	for path, whole := range documents {
		for cut := range len(whole) {
			for _, text := range []string{whole[:cut], whole[cut:]} {
				code, err := syntax.Parse(t.Context(), syntax.Detect(path, nil), []byte(text))
				if err != nil {
					t.Fatal(err)
				}
				for node := range code.Root.Walk() {
					if node.Start > node.End || node.End > len(text) {
						t.Fatalf("%q has a node at %v", text, node.Span)
					}
				}
			}
		}
	}
}

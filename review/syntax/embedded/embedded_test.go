package embedded

import "testing"

// FuzzPiecesLieInTheFile gives each reader the same text, whatever kind of document that is.
func FuzzPiecesLieInTheFile(f *testing.F) {
	for _, seed := range []string{
		`{"cells": [{"cell_type": "code", "source": ["%time a(\"\u00e9\ud83d\ude00\", \\\n", "1)"]},` +
			`{"source": "!ls\nb()", "cell_type": "code"}], "metadata": {"kernelspec": {"language": "python"}}}`,
		`<!-- a --><a onclick="b('{{ c }}')"><script type=module lang="ts">{% if d %}e(){% endif %}</script>`,
		"{{-- a --}} @if (b(')')) {!! c() !!} @endif @php d() @endphp @verbatim {{ e }} @endverbatim <?php f() ?>",
		"<%# a %><%% b %><% if c -%><%= d # why %><% end %>",
		`<template><a @click="b()">{{ c }}</a></template>{#each d as e}{@html f('}')}{/each}`,
	} {
		f.Add([]byte(seed))
	}
	readers := map[string]func([]byte) *Code{
		"notebook": Notebook, "page": Page, "Vue": Vue, "Svelte": Svelte, "ERB": ERB, "Blade": Blade,
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		for name, read := range readers {
			code := read(file)
			if len(code.shown) != len(file) {
				t.Fatalf("%s: the file's length has changed", name)
			}
			for _, each := range code.pieces {
				if each.Start < 0 || each.Start > each.End || each.End > len(file) || each.offset > len(code.Text) {
					t.Fatalf("%s: %+v is out of place", name, each)
				}
			}
		}
	})
}

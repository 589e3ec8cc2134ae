package scaffold

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	citemplates "github.com/vetdiff/vetdiff/ci-templates"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

func teamTemplate(t *testing.T, files madeup.Files) (root string) {
	root = t.TempDir()
	madeup.WriteFiles(t, filepath.Join(root, Folder, "own"), files)
	madeup.WriteFiles(t, root, madeup.Files{"outside": "private"})
	return root
}

func render(t *testing.T, root, id string, variables map[string]any) (madeup.Files, error) {
	template, err := Find(root, id)
	if err != nil {
		return nil, err
	}
	files, err := template.Render(t.Context(), variables)
	made := madeup.Files{}
	for _, file := range files {
		made[file.Path] = string(file.Content)
	}
	return made, err
}

func TestATeamsTemplate(t *testing.T) {
	root := teamTemplate(t, madeup.Files{
		manifestFile: "variables:\r\n- name: name\r\n- {name: title, default: '{{ name | upper }}'}\r\n- {name: " +
			"tests, default: true}\r\n- {name: count, default: 2}\r\n" +
			"verbatim: ['*.raw']\r\npartials: [parts/]\r\n",
		"{{name}}/a.txt.j2": "\ufeff{% include 'parts/head' %}" +
			"{% for i in range(count) %}\r\n{{ i }}{% endfor %}\r\n",
		"{{name}}/b.txt":                      "{% macro twice(x) -%} {{ x }}{{ x }} {%- endmacro %}{{ twice(name) }}",
		"{% if tests %}tests{% endif %}/t.py": "", "parts/head": "# {{ title }}", "c.raw": "{{ name }}",
		"logo.png": "{{\x00",
	})
	want := madeup.Files{"x/a.txt": "# X\n0\n1\n2\n", "x/b.txt": "xx", "c.raw": "{{ name }}", "logo.png": "{{\x00"}
	for _, variables := range []map[string]any{
		{"name": "x", "tests": "false", "count": "3"}, {"name": "x", "tests": false, "count": 3.0},
	} {
		if got, err := render(t, root, "own", variables); err != nil || !maps.Equal(got, want) {
			t.Errorf("%v: got %q, %v", variables, got, err)
		}
	}
	if got, _ := render(t, root, "own",
		map[string]any{"name": "{{ 1 }}"}); got["{{ 1 }}/a.txt"] != "# {{ 1 }}\n0\n1\n" || len(got) != 5 {
		t.Errorf("a value must stay text, and defaults apply: %q", got)
	}
	for words, variables := range map[string]map[string]any{
		`"name" needs a value`: nil, `no variable "other"`: {"other": "x"},
		"must be like true": {"name": "x", "tests": "maybe"},
		"not a file inside": {"name": "../up"}, "comes to \"/tmp": {"name": "/tmp"},
	} {
		if _, err := render(t, root, "own", variables); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%v: got %v, want %q", variables, err, words)
		}
	}
}

func TestFaultyTemplatesAreRefused(t *testing.T) {
	for text, words := range map[string]string{
		"{{ absent }}":                     `"absent"`,
		"private {% if %}":                 "failed to parse",
		"{% include '../../../outside' %}": "has no file",
		"{% include 'a' %}":                "nested too deeply",
		`{{ "a" * 10000000000 }}`:          "limit of 512 MB",
		`{{ "a" | center(10000000000) }}`:  "limit of 512 MB",
		`{% set s = "a" %}` + strings.Repeat("{% set s = s ~ s %}", 40): "limit of 512 MB",
		"{% extends 'a' %}": "nested too deeply",
		"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}":                              "nested too deeply",
		"{% for i in range(10000000000) %}{% endfor %}":                                "limit of 100000",
		"{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}": "limit of 100000",
		"{% for i in range(9999) %}" + strings.Repeat("x", 9999) + "{% endfor %}":      "limit of 32 MB",
	} {
		_, err := render(t, teamTemplate(t, madeup.Files{"a": text}), "own", nil)
		if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "private") {
			t.Errorf("%.80s: got %.300v, want %q", text, err, words)
		}
	}
}

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func TestNoLinkIsRead(t *testing.T) {
	root := teamTemplate(t, madeup.Files{"a": ""})
	link(t, "../../../outside", filepath.Join(root, Folder, "own", "b"))
	if files, err := render(t, root, "own", nil); err == nil {
		t.Errorf("a link to a file gave %q", files)
	}
	other := t.TempDir()
	link(t, filepath.Join(teamTemplate(t, madeup.Files{"a": ""}), ".vetdiff"), filepath.Join(other, ".vetdiff"))
	if _, err := List(other); err == nil {
		t.Error("templates were read from outside the repository")
	}
}

func TestWrite(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	madeup.WriteFiles(t, dir, madeup.Files{"kept": "mine"})
	link(t, elsewhere, filepath.Join(dir, "out"))
	link(t, filepath.Join(elsewhere, "absent"), filepath.Join(dir, "dangling"))
	for _, path := range []string{"out/a", "kept/a", ".git/hooks/pre-commit", "sub/.GIT/config"} {
		if _, err := Write(dir, []File{{Path: "new/a"}, {Path: path}}, false); err == nil {
			t.Errorf("%s was accepted", path)
		}
	}
	for _, dryRun := range []bool{true, false} {
		outcome, err := Write(dir, []File{{Path: "dangling"}, {Path: "kept"}, {Path: "new/a"}}, dryRun)
		if err != nil || !slices.Equal(outcome.Created, []string{"new/a"}) ||
			!slices.Equal(outcome.Skipped, []string{"dangling", "kept"}) {
			t.Errorf("dry run %v: %+v, %v", dryRun, outcome, err)
		}
	}
	kept, _ := os.ReadFile(filepath.Join(dir, "kept"))
	if strays, _ := os.ReadDir(elsewhere); len(strays) > 0 || string(kept) != "mine" {
		t.Errorf("outside: %v; the existing file: %q", strays, kept)
	}
}

func TestPipelineTemplatesAreTheShippedFiles(t *testing.T) {
	for _, forge := range []string{"github", "gitlab", "gitea"} {
		shipped, _ := citemplates.Files.ReadFile(forge + "/workflow.yml")
		_, want, _ := strings.Cut(string(shipped), "\n")
		files, err := render(t, "", PipelineID(forge), nil)
		if got := slices.Collect(maps.Values(files)); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%s: %q, %v", forge, got, err)
		}
	}
}

func TestABrokenTemplateCostsNoOther(t *testing.T) {
	root := teamTemplate(t, madeup.Files{manifestFile: "variabls: []\n"})
	all, err := List(root)
	at := slices.IndexFunc(all, func(each Template) bool { return each.ID == "own" })
	if err != nil || len(all) < 2 || at < 0 || !strings.HasPrefix(all[at].Description, "broken: ") {
		t.Fatalf("got %+v, %v", all, err)
	}
	if _, err := render(t, root, "own", nil); err == nil || !strings.Contains(err.Error(), `unknown key "variabls"`) {
		t.Errorf("the broken one gave %v", err)
	}
	if _, err := render(t, root, "config", nil); err != nil {
		t.Errorf("another gave %v", err)
	}
}

// FuzzRender stays in this process, so it leaves out the operations whose memory only the child's limit bounds.
func FuzzRender(f *testing.F) {
	f.Add("{{ name }}/a.txt", "{% for i in range(3) %}{{ name | upper }}{% endfor %}")
	f.Add("{% if name %}b{% endif %}", "{% macro m(x) %}{{ x }}{% endmacro %}{{ m(1) }}{% include 'part' %}")
	f.Add("../{{ name }}", "{% set a = [1, {'b': 2}] %}{{ a[1].b }}{# note #}{% raw %}{{{% endraw %}")
	f.Fuzz(func(t *testing.T, name, text string) {
		if regexp.MustCompile(`\d{4}|\de|\*`).MatchString(name + text) {
			t.Skip()
		}
		sources := map[string]source{"part": {Content: []byte("part")}, name: {Content: []byte(text)}}
		files, _ := Template{}.renderSources(t.Context(), sources, map[string]any{"name": "shop"})
		for _, file := range files {
			if !filepath.IsLocal(file.Path) {
				t.Fatalf("%q lies outside the output folder", file.Path)
			}
		}
	})
}

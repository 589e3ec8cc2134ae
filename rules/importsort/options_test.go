package importsort_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
	"github.com/vetdiff/vetdiff/rules/importsort"
)

// sorter is a real tool, with a setting for each option that it documents.
type sorter struct {
	command []string
	// config is the name of its configuration, and frame the text around a setting.
	config, frame string
	extension     string
	statements    []string
	// Under the followed settings shuffled files are reported, and under the silent ones nothing is.
	followed, silent []string
}

var variedPython = []string{
	"import os", "import os.path", "import sys", "import attrs", "import numpy as np", "import Cython",
	"import shop.cart", "import step2", "import step10", "import _shop", "import yaml_extra", "import yaml.nodes",
	"from json import loads, JSONDecoder", "from os import sep", "from os import path as p", "from os.path import join",
	"from zope import interface, VERSION, Bee, apple", "from zope import zebra as a", "from attrs import *",
	"from attrs import define",
	"from PIL import Image", "from yaml import load", "from shop import order", "from _shop.nodes import Node",
	"from . import near", "from .config import Config", "from .Big import b", "from ..up import far",
	"from .. import top",
}

func settings(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

var sorters = []sorter{
	{
		command: []string{"ruff", "check", "--no-cache", "--fix", "--exit-zero"}, extension: ".py",
		statements: variedPython,
		config:     "ruff.toml", frame: "lint.select = ['I']\n[lint.isort]\n%s\n",
		followed: settings(`
force-wrap-aliases = true; combine-as-imports = true
force-single-line = true
force-single-line = true; single-line-exclusions = ['zope', 'os']
split-on-trailing-comma = false
order-by-type = false
force-sort-within-sections = true
force-sort-within-sections = true; force-single-line = true
case-sensitive = true
case-sensitive = true; force-sort-within-sections = true; order-by-type = false
force-to-top = ['sys', 'zope', 'yaml']
force-to-top = ['sys', 'zope', 'yaml']; force-sort-within-sections = true
known-first-party = ['yaml*']
known-third-party = ['shop', 'os.path']
known-local-folder = ['_shop', 'zope']
known-local-folder = ['_shop', 'zope']; force-sort-within-sections = true
known-local-folder = ['_shop', 'zope']; relative-imports-order = 'closest-to-furthest'
extra-standard-library = ['attrs']
relative-imports-order = 'closest-to-furthest'
required-imports = ['from __future__ import annotations']
required-imports = ['import sys']
classes = ['apple']; constants = ['interface']; variables = ['VERSION']
no-lines-before = ['third-party']
lines-after-imports = 2; lines-between-types = 1
section-order = ['future','third-party','own','standard-library','first-party','local-folder']; sections.own = ['yaml']
default-section = 'first-party'
no-sections = true
no-sections = true; force-sort-within-sections = true
detect-same-package = false
from-first = true`),
		silent: settings(`
import-heading.future = 'Future'
forced-separate = ['yaml']
length-sort = true
length-sort-straight = true`),
	},
	{
		command: []string{"isort", "--quiet", "."}, extension: ".py", statements: variedPython,
		config: "pyproject.toml", frame: "[tool.isort]\n%s\n",
		followed: settings(`
profile = 'black'
profile = 'django'
profile = 'attrs'
profile = 'hug'
profile = 'wemake'
py_version = 311; line_length = 40; wrap_length = 30; multi_line_output = 5; indent = 2; balanced_wrapping = true
use_parentheses = true; include_trailing_comma = true; force_grid_wrap=2; split_on_trailing_comma = true; atomic = true
lines_before_imports = 1; lines_after_imports = 2; lines_between_types = 1; ensure_newline_before_comments = true
force_to_top = ['sys', 'zope', 'yaml']
force_to_top = ['sys', 'zope', 'yaml']; force_sort_within_sections = true
sections = ['FUTURE', 'THIRDPARTY', 'OWN', 'STDLIB', 'FIRSTPARTY', 'LOCALFOLDER']; known_own = ['yaml']
no_sections = true
known_third_party = ['shop']; known_first_party = ['yaml*']
known_local_folder = ['_shop', 'zope']
known_local_folder = ['_shop', 'zope']; force_sort_within_sections = true
known_local_folder = ['_shop', 'zope']; reverse_relative = true
extra_standard_library = ['attrs']
add_imports = ['import sys']
reverse_relative = true
reverse_relative = true; force_sort_within_sections = true
force_single_line = true
force_single_line = true; single_line_exclusions = ['zope', 'os']
force_single_line = true; force_sort_within_sections = true
default_section = 'FIRSTPARTY'
order_by_type = false
combine_as_imports = true
combine_star = true
from_first = true
force_sort_within_sections = true
force_sort_within_sections = true; order_by_type = false
force_sort_within_sections = true; case_sensitive = true
force_sort_within_sections = true; combine_as_imports = true
no_lines_before = ['THIRDPARTY']
case_sensitive = true
honor_noqa = true; float_to_top = true; remove_redundant_aliases = true
src_paths = ['elsewhere']
classes = ['apple']; constants = ['interface']; variables = ['VERSION']`),
		silent: settings(`
profile = 'google'
known_future_library = ['__future__', 'attrs']
known_standard_library = ['attrs']
profile = 'open_stack'
profile = 'pycharm'
profile = 'plone'
profile = 'appnexus'
forced_separate = ['yaml']
length_sort = true
length_sort_straight = true
length_sort_sections = ['stdlib']
remove_imports = ['os']
import_heading_stdlib = 'Standard'
import_footer_stdlib = 'End'
force_alphabetical_sort = true
force_alphabetical_sort_within_sections = true
lexicographical = true
group_by_package = true
no_inline_sort = true
only_sections = true
combine_straight_imports = true
honor_case_in_force_sorted_sections = true
sort_relative_in_force_sorted_sections = true
reverse_sort = true
star_first = true
sort_order = 'native'
treat_all_comments_as_code = true`),
	},
	{
		command:   []string{"biome", "check", "--write", "--linter-enabled=false", "--formatter-enabled=false"},
		extension: ".ts",
		config:    "biome.json",
		frame:     `{"assist": {"actions": {"source": {"organizeImports": {"level": "on", "options": {%s}}}}}}`,
		statements: []string{
			`import a from "./a";`, `import b from "./B";`, `import c from "../c";`, `import d from "./a/d";`,
			`import e from "./a-e";`,
			`import f9 from "./f9";`, `import f10 from "./f10";`, `import g from "@/g";`, `import h from "#h";`,
			`import i from "@scope/i";`,
			`import { z } from "zod";`, `import type { Y } from "zod";`, `import * as all from "zod";`,
			`import fs from "node:fs";`,
			`import os from "os";`, `import t from "bun:test";`, `import u from "https://u.invalid/u";`,
			`import j from "jsr:@j/j";`,
			`import "./first.css";`, `import s from "./s.module.css";`, `import up from "..";`, `import r from "/r";`,
		},
		followed: settings(`
"identifierOrder": "natural"
"sortBareImports": false
"groups": [":NODE:", ":BUN:", ":BLANK_LINE:", ":PACKAGE:", ":ALIAS:", ":URL:"]
"groups": [":PATH:", ":PACKAGE_WITH_PROTOCOL:"]
"groups": [["@scope/**", "zod"], ["./**", "!./a/**"]]
"groups": ["!:PATH:"]
"groups": [{"type": false}]
"groups": [{"type": true, "source": [":PACKAGE:"]}, {"source": "**/*.css"}]`),
		silent: settings(`
"identifierOrder": "lexicographic"
"sortBareImports": true
"groups": [{"kind": "bare"}]
"groups": [":STYLE:"]`),
	},
}

// project returns a configuration with shuffled files.
func (s sorter) project(setting string) madeup.Files {
	files := madeup.Files{s.config: fmt.Sprintf(s.frame, strings.ReplaceAll(setting, "; ", "\n")), "shop/cart.py": ""}
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 40 {
		lines := slices.Clone(s.statements)
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		files[fmt.Sprint("unit", i, s.extension)] = strings.Join(lines[:len(lines)-i%4*5], "\n") + "\n"
	}
	return files
}

func (s sorter) sort(t *testing.T, files madeup.Files) madeup.Files {
	cmd := exec.CommandContext(t.Context(), testtool.Require(t, s.command[0]), s.command[1:]...)
	cmd.Dir = t.TempDir()
	madeup.WriteFiles(t, cmd.Dir, files)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	sorted := madeup.Files{}
	for name := range files {
		text, err := os.ReadFile(filepath.Join(cmd.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		sorted[name] = string(text)
	}
	return sorted
}

func TestNoOptionOfARealSorterIsContradicted(t *testing.T) {
	for _, s := range sorters {
		for _, setting := range slices.Concat(s.followed, s.silent) {
			t.Run(s.command[0]+" "+setting, func(t *testing.T) {
				t.Parallel()
				files := s.project(setting)
				reported := len(ruletest.Scan(t, importsort.Pack(), files))
				if isSilent := slices.Contains(s.silent, setting); isSilent && reported > 0 ||
					!isSilent && reported < 35 {
					t.Fatalf("%d of 40 shuffled files were reported", reported)
				} else if isSilent {
					return
				}
				sorted := s.sort(t, files)
				if issues := ruletest.Scan(t, importsort.Pack(), sorted); len(issues) > 0 {
					t.Errorf("%s, in\n%s", issues[0].Message, sorted[issues[0].Path])
				}
			})
		}
	}
}

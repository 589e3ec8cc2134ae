package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func init() {
	register(suite{
		name:    "security",
		summary: "the security pack (inputs: python, typescript, java; semgrep-rules, a clone of Semgrep's rules)",
		run:     timeSecurity,
	})
}

// semgrepScan runs Semgrep on the current folder. It exits with 2 if it cannot read some rule, but runs the rest.
func semgrepScan(rules string) contender {
	c := peer("semgrep", "scan", "--metrics", "off", "--disable-version-check", "--quiet", "--json", "--config",
		rules, ".")
	c.exits = []int{0, 1, 2}
	return c
}

func timeSecurity(b *bench) error {
	const generatedFiles = 300
	for _, language := range []string{"python", "typescript", "java"} {
		if b.inputs[language] == "" && language != "python" {
			continue
		}
		p, err := b.project(language, generatedFiles)
		if err != nil {
			return err
		}
		contenders := []contender{
			b.ours("scan", "--rules", "security", "--format", "json"), peer("foxguard", "--format", "json", "."),
		}
		if all := b.inputs["semgrep-rules"]; all != "" {
			rules := filepath.Join(b.dir, language+"-rules")
			folders := []string{language}
			if language == "typescript" {
				folders = append(folders, "javascript")
			}
			if _, err := copyRules(all, rules, securityRulesOf(folders...)); err != nil {
				return err
			}
			contenders = append(contenders, semgrepScan(rules))
		}
		if err := p.compare(fmt.Sprintf("Security in %s (%s)", p.name, language), p.Dir, contenders...); err != nil {
			return err
		}
	}
	return nil
}

// securityRulesOf picks the security rules in some top folders of Semgrep's collection.
func securityRulesOf(folders ...string) func(name string, text []byte) bool {
	return func(name string, _ []byte) bool {
		folder, _, _ := strings.Cut(name, "/")
		return strings.Contains(name, "/security/") && slices.Contains(folders, folder)
	}
}

// copyRules copies some of the rule files below one folder into another, and counts them.
func copyRules(from, to string, isWanted func(name string, text []byte) bool) (count int, err error) {
	if err := os.MkdirAll(to, 0o755); err != nil {
		return 0, err
	}
	err = fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if extension := path.Ext(name); err != nil || entry.IsDir() || extension != ".yml" && extension != ".yaml" ||
			strings.Contains(name, ".test.") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(from, name))
		if err != nil || !isWanted(name, text) {
			return err
		}
		count++
		return os.WriteFile(filepath.Join(to, strings.ReplaceAll(name, "/", "-")), text, 0o644)
	})
	return count, err
}

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/rules/custom"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

func init() {
	register(suite{
		name: "team-rules", summary: "rules in Semgrep's format (inputs: team-rules, a folder of them; team-code)",
		run: timeTeamRules,
	})
	register(suite{
		name: "team-hook", summary: "what 50 team rules add to the hook (inputs: small, large)",
		run: onEachSize(timeTeamHook),
	})
}

// generatedRules returns a rule file of the kind that teams write, spread over three languages.
func generatedRules(count int) string {
	var text strings.Builder
	text.WriteString("rules:\n")
	for i := range count {
		fmt.Fprintf(&text, `  - id: rule-%[1]d
    languages: [%[2]s]
    severity: WARNING
    message: Give $CLIENT a time-out when calling fetch%[1]d.
    patterns:
      - pattern-either:
          - pattern: $CLIENT.fetch%[1]d($URL, ...)
          - pattern: legacy.fetch%[1]d($CLIENT, $URL)
      - pattern-not: $CLIENT.fetch%[1]d(..., timeout($SECONDS), ...)
`, i, []string{"python", "go", "typescript"}[i%3])
	}
	return text.String()
}

func timeTeamRules(b *bench) error {
	const generatedFiles, generatedCount = 300, 50
	p, err := b.project("team-code", generatedFiles)
	if err != nil {
		return err
	}
	count := 1
	if from := b.inputs["team-rules"]; from != "" {
		// Both tools get the files that vetdiff accepts whole.
		count, err = copyRules(from, filepath.Join(p.Dir, custom.Folder), func(name string, text []byte) bool {
			rules, err := semgrep.Read(b.ctx, name, text)
			return err == nil && len(rules) > 0
		})
	} else {
		err = p.write(custom.Folder+"/rules.yml", generatedRules(generatedCount))
	}
	if err != nil {
		return err
	}
	return p.compare(fmt.Sprintf("%d files of team rules on %s", count, p.name), p.Dir,
		b.ours("scan", "--rules", "custom", "--format", "json"), semgrepScan(custom.Folder))
}

func timeTeamHook(p project) error {
	const rules, files = 50, 3
	if err := errors.Join(p.write(custom.Folder+"/rules.yml", generatedRules(rules)), p.commit("add rules"),
		p.edit(files), p.git("add", "-u")); err != nil {
		return err
	}
	without := p.ours("review", "--staged", "--rules", "secret-scan,debug-code,import-sort,security,infra,dependencies")
	without.name = "vetdiff, built-in packs"
	with := p.ours("review", "--staged")
	with.name = fmt.Sprintf("vetdiff, and %d team rules", rules)
	return p.compare("Hook with team rules in "+p.name, p.Dir, without, with)
}

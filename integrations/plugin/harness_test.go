package plugin

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/plugin/sandbox"
	"github.com/vetdiff/vetdiff/integrations/scaffold"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
	"github.com/vetdiff/vetdiff/rules/secretscan"
)

// world is a store and a repository.
type world struct {
	t     *testing.T
	store Store
	host  Host
	repo  madeup.Repo
}

func newWorld(t *testing.T) *world {
	testtool.Require(t, "python3")
	w := &world{
		t: t, store: Store{Dir: t.TempDir(), Version: "0.1.0", BuiltIn: []string{"secret-scan"}},
		host: Host{Version: "0.1.0"}, repo: madeup.NewRepo(t),
	}
	w.repo.Commit("start", nil)
	return w
}

// folder makes a plugin of a Python program, which may use the helper.
func (w *world) folder(metadata map[string]any, program string) string {
	w.t.Helper()
	template, err := scaffold.Find("", "python_plugin")
	if err != nil {
		w.t.Fatal(err)
	}
	generated, err := template.Render(w.t.Context(), nil)
	if err != nil {
		w.t.Fatal(err)
	}
	whole := map[string]any{
		"name": "probe", "version": "1.0.0", "entry_point": "main.py", "compatible_versions": "^0.1",
		"files": []string{"*.py"},
	}
	maps.Copy(whole, metadata)
	text, _ := json.Marshal(whole)
	dir := w.t.TempDir()
	madeup.WriteFiles(w.t, dir, madeup.Files{
		metadataFile: string(text), "vetdiff_plugin.py": string(generated[len(generated)-1].Content),
		"main.py": "from vetdiff_plugin import *\n" + strings.ReplaceAll(program, "\t", "    "),
	})
	return dir
}

func (w *world) add(source Source) (Plugin, error) {
	return w.store.Install(w.t.Context(), source, func(p *Plugin) error {
		p.Trusted = sandbox.Check() != nil
		return nil
	})
}

func (w *world) install(metadata map[string]any, program string) Plugin {
	w.t.Helper()
	p, err := w.add(Source{Address: w.folder(metadata, program)})
	if err != nil {
		w.t.Fatal(err)
	}
	return p
}

func (w *world) run(files madeup.Files, rules ...string) (*report.Report, error) {
	w.repo.Write(files)
	plugins, err := w.store.List()
	packs := []rule.Pack{secretscan.Pack()}
	for _, p := range plugins {
		packs = append(packs, w.host.Pack(p))
	}
	result, runErr := review.Run(w.t.Context(), review.Request{
		Repo: w.repo.Repo, Target: review.Branch{}, Packs: packs, Rules: rules,
	})
	return result, cmp.Or(err, runErr)
}

// messages reviews the files, and expects a complete review.
func (w *world) messages(files madeup.Files, rules ...string) (messages []string) {
	w.t.Helper()
	result, err := w.run(files, rules...)
	if err != nil || len(result.Failures) > 0 {
		w.t.Fatalf("the review failed: %v %+v", err, result)
	}
	for _, issue := range result.Issues {
		messages = append(messages, issue.Message)
	}
	return messages
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

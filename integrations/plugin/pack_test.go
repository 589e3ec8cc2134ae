package plugin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

const findsWords = `
def check(file, host):
	for number, line in enumerate(file.lines, 1):
		if host.config.get("word", "bad") in line:
			yield Issue(number, line)
serve(check)`

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyNewAndUndismissedIssuesOfWantedFiles(t *testing.T) {
	w := newWorld(t)
	w.install(nil, findsWords)
	w.repo.Commit("old", madeup.Files{"a.py": "bad = 1\n"})
	files := madeup.Files{"a.py": "\nbad = 1\nbad = 2\nbad = 3  # vetdiff:ignore probe -- meant\n", "b.txt": "bad\n"}
	expect(t, w.messages(files))
	expect(t, w.messages(nil, "probe"), "bad = 2")
	expect(t, w.messages(madeup.Files{".vetdiff.yml": "rules: [secret-scan]\nplugins:\n  probe:\n"}), "bad = 2")
	expect(t, w.messages(madeup.Files{".vetdiff.yml": "plugins: {probe: false, absent: false}\n"}))
	_, err := w.run(madeup.Files{".vetdiff.yml": "plugins: {absent: true}\n"})
	wantError(t, err, `"absent", which is not installed`)
}

func TestOneProcessServesTheWholeReview(t *testing.T) {
	w := newWorld(t)
	rules := []Rule{{ID: "one", Severity: report.Error}, {ID: "two", Severity: report.Error}}
	w.install(map[string]any{"rules": rules}, `
import itertools
calls = itertools.count()
serve(lambda file, host: [Issue(1, str(next(calls)), rule="two")])`)
	expect(t, slices.Sorted(slices.Values(w.messages(madeup.Files{"a.py": "a", "b.py": "b", "c.py": "c"}, "probe"))),
		"0", "1", "2")
}

func TestConfiguration(t *testing.T) {
	w := newWorld(t)
	word := map[string]any{"type": "string", "default": "poor"}
	w.install(map[string]any{"config_schema": map[string]any{
		"additionalProperties": false, "properties": map[string]any{"word": word},
	}}, findsWords)
	expect(t, w.messages(madeup.Files{"a.py": "poor\nvile\n"}, "probe"), "poor")
	expect(t, w.messages(madeup.Files{".vetdiff.yml": "plugins: {probe: {word: vile}}"}), "vile")
	for stated, words := range map[string]string{"{word: 3}": "word", "{wrod: a}": "wrod", "[a]": "keys with values"} {
		_, err := w.run(madeup.Files{".vetdiff.yml": "plugins: {probe: " + stated + "}"})
		wantError(t, err, words)
	}
}

func TestDependenciesRunFirst(t *testing.T) {
	w := newWorld(t)
	w.install(nil, findsWords)
	w.install(map[string]any{"name": "after", "depends_on": []string{"probe"}},
		`serve(lambda file, host: [Issue(i.line, f"after {i.rule} {i.line}:{i.end_column}") for i in file.issues])`)
	expect(t, w.messages(madeup.Files{"a.py": "\nbad é\n"}, "after"), "after probe/check 2:6", "bad é")
	wantError(t, w.store.Remove("probe"), "after depends on probe")
	_, err := w.add(Source{Address: w.folder(map[string]any{"depends_on": []string{"after"}}, "")})
	wantError(t, err, "circle")
}

// The plugin reverses what it sees, so that the engine's last masking of the report cannot hide a leak.
func TestPluginsSeeNoSecret(t *testing.T) {
	w := newWorld(t)
	token := madeup.GitHubToken(1)
	w.install(map[string]any{"required_permissions": []Permission{ReadFiles}},
		`serve(lambda file, host: [Issue(1, text[::-1]) `+
			`for text in [file.text + host.read_file("b.txt") + str(host.config)]])`)
	seen := []rune(w.messages(madeup.Files{"a.py": token + "\n", "b.txt": token + "\n",
		".vetdiff.yml": "plugins: {probe: {keys: [" + token + "]}}"}, "probe")[0])
	slices.Reverse(seen)
	if text := string(seen); strings.Contains(text, token[8:20]) || !strings.Contains(text, "XXXXXXXX") ||
		!strings.Contains(text, "keys") {
		t.Errorf("the plugin saw %s", text)
	}
}

func TestServicesNeedTheirPermissions(t *testing.T) {
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("an unlisted host was reached")
	}))
	defer unlisted.Close()
	listed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, unlisted.URL, http.StatusFound)
		}
		_, _ = fmt.Fprint(w, r.Method)
	}))
	defer listed.Close()
	program := fmt.Sprintf(`
def check(file, host):
	for ask in [
		lambda: host.read_file("b.txt"), lambda: host.read_file("absent"), lambda: host.read_file(".git/config"),
		lambda: host.read_file("../x"), lambda: host.read_file("local.env"),
		lambda: host.fetch(%[1]q, "POST").body, lambda: host.fetch(%[1]q + "/away"), lambda: host.fetch(%[2]q),
	]:
		try:
			yield str(ask())
		except HostError:
			yield "refused"
serve(lambda file, host: [Issue(1, " ".join(check(file, host)))])`, listed.URL, unlisted.URL)
	w := newWorld(t)
	w.install(nil, program)
	expect(t, w.messages(madeup.Files{"a.py": "a", "b.txt": "b", ".gitignore": "*.env", "local.env": "mine"}, "probe"),
		strings.TrimSpace(strings.Repeat("refused ", 8)))
	w.install(map[string]any{"required_permissions": []string{"read_files", "fetch:" + listed.URL}}, program)
	expect(t, w.messages(nil, "probe"), "b None None refused None POST refused refused")
}

func TestAFaultyPluginCostsOnlyItself(t *testing.T) {
	const reply = "import sys\ndef reply(result):\n\tinput()\n\tprint('{\"jsonrpc\":\"2.0\",' + result + '}', " +
		"flush=True)\n"
	for cause, program := range map[string]string{
		"exit status 1); its last words": "import absent_module",
		"did not answer initialize":      "import time; time.sleep(60)",
		"did not answer execute": "def check(file, host):\n\twhile True: print('x' * 999)\n" +
			"serve(check)",
		"ended during execute (signal: aborted)": "import os; serve(lambda file, host: os.abort())",
		`"hello", which is not JSON-RPC`:         "print('hello', flush=True); serve(None)",
		"longer than the limit":                  "while True: print('x' * 99999, end='')",
		"ZeroDivisionError":                      "serve(lambda file, host: 1 / 0)",
		"line 99":                                "serve(lambda file, host: [Issue(99, 'm')])",
		`the rule "other"`:                       "serve(lambda file, host: [Issue(1, 'm', rule='other')])",
		"speaks protocol 2":                      reply + `reply('"id":1,"result":{"protocol":2}')`,
		"answered request 7":                     reply + `reply('"id":7,"result":{}')`,
		`no list of "issues"`: reply +
			`reply('"id":1,"result":{"protocol":1}'); reply('"id":2,"result":{}'); reply('"id":3,"result":{}')`,
		"needs vetdiff ^0.1, and this is 0.2.0": findsWords,
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.install(nil, program)
			if program == findsWords {
				w.host.Version = "0.2.0"
			} else if strings.HasPrefix(cause, "did not") {
				w.host.TimeLimit = 4 * time.Second
			}
			result, err := w.run(madeup.Files{"a.py": "token = '" + madeup.GitHubToken(1) + "'\n"}, "probe",
				"secret-scan")
			if err != nil {
				t.Fatal(err)
			}
			if result.ExitCode() != report.ExitIncomplete || len(result.Issues) != 1 || len(result.Failures) != 1 ||
				report.PackOf(result.Failures[0].Rule) != "probe" ||
				!strings.Contains(result.Failures[0].Message, cause) {
				t.Errorf("issues %+v, failures %+v", result.Issues, result.Failures)
			}
		})
	}
}

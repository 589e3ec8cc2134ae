package review_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
)

const settingsFile = ".vetdiff.yml"

func TestSettings(t *testing.T) {
	change := files{"a.py": halt, "tools/b.py": halt, "tools/key.txt": token}
	const a, b, key = "debug-code a.py:1", "debug-code tools/b.py:1", "secret-scan tools/key.txt:1"
	for _, c := range []struct {
		settings string
		policy   review.Policy
		exit     int
		want     []string
	}{
		{"", review.Policy{}, 1, []string{a, b, key}},
		{"rules: [Debug_Check]", review.Policy{}, 1, []string{a, b}},
		{"exclude: [tools/]", review.Policy{}, 1, []string{a, key}},
		{"fail-on: never", review.Policy{}, 0, []string{a, b, key}},
		{
			"severity: {debug-code: off, debug-code/breakpoint: warning, secret-scan: off}", review.Policy{}, 0,
			[]string{a, b},
		},
		{
			"overrides: [{paths: [tools], severity: {debug-code: off, secret-scan: note}}]", review.Policy{}, 1,
			[]string{a},
		},
		{"", review.Policy{Defaults: []byte("rules: [secret-scan]")}, 1, []string{key}},
		{"rules: [debug-code]", review.Policy{Defaults: []byte("rules: [secret-scan]")}, 1, []string{a, b}},
		{
			"{rules: [import-sort], fail-on: never, severity: {secret-scan: off}}",
			review.Policy{Enforced: []byte("{rules: [secret-scan], fail-on: error}")}, 1, []string{key},
		},
	} {
		t.Run(c.settings, func(t *testing.T) {
			t.Parallel()
			request := requestFor(branchOf(t, files{settingsFile: c.settings}, change), review.Branch{})
			request.Policy = c.policy
			result := mustRun(t, request)
			if wantPlaces(t, result, c.want...); result.ExitCode() != c.exit {
				t.Errorf("exit code %d, want %d", result.ExitCode(), c.exit)
			}
		})
	}
}

func inPipeline(t *testing.T, base, change files) (*report.Report, error) {
	request := requestFor(branchOf(t, base, change), review.Branch{Head: "work"})
	request.SettingsFrom = "main"
	return review.Run(t.Context(), request)
}

func TestAChangeCannotSetItsOwnRules(t *testing.T) {
	result, err := inPipeline(t, nil, files{
		"a.py": halt, settingsFile: "exclude: ['*']", ".gitattributes": "*.py linguist-generated",
	})
	must(t, err)
	wantPlaces(t, result, "debug-code a.py:1")
}

func TestBrokenSettings(t *testing.T) {
	const broken = "rules: [debug-code]\nexclud: [a]\n"
	if _, err := inPipeline(t, nil, files{settingsFile: broken}); err == nil ||
		!strings.Contains(err.Error(), `:2: unknown key "exclud"`) {
		t.Errorf("a change that breaks them: %v", err)
	}
	if _, err := inPipeline(t, files{settingsFile: broken}, files{"a.py": ""}); err == nil {
		t.Error("a broken target passed")
	}
	result, err := inPipeline(t, files{settingsFile: broken}, files{settingsFile: "", "a.py": halt})
	must(t, err)
	if wantPlaces(t, result, "debug-code a.py:1"); len(result.Notices) != 1 {
		t.Errorf("a repair has the notices %q", result.Notices)
	}
}

func TestASecretInTheSettingsIsNotEchoed(t *testing.T) {
	for _, settings := range []string{
		"rules: [" + token + "]", "severity: {" + token + ": off}", token + ": 1", "fail-on: " + token,
	} {
		_, err := review.Run(t.Context(), scanOf(t, files{settingsFile: settings}))
		if err == nil || strings.Contains(strings.ToLower(err.Error()), strings.ToLower(token[8:])) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSuppressions(t *testing.T) {
	change := files{"a.py": "breakpoint()  # vetdiff:ignore debug-code -- a debugger's own test\n" +
		"# vetdiff:ignore debug-code/breakpoint -- above\nbreakpoint()\n" +
		"breakpoint()  # noqa: T100\n" +
		"breakpoint()  # vetdiff:ignore security -- another pack\n" +
		"breakpoint()  # noqa: E501\n"}
	result, err := inPipeline(t, nil, change)
	must(t, err)
	if wantPlaces(t, result, "debug-code a.py:5", "debug-code a.py:6"); len(result.Suppressed) != 3 ||
		result.Suppressed[1].Reason != "above" {
		t.Errorf("suppressed: %+v", result.Suppressed)
	}

	change[ignorefile.Name] = ignorefile.For(result.Issues[0], "known").String() + "\n"
	result, err = inPipeline(t, nil, change)
	must(t, err)
	wantPlaces(t, result, "debug-code a.py:6")

	result, err = inPipeline(t, files{settingsFile: "allow-suppressions: false"}, change)
	must(t, err)
	if len(result.Issues) != 5 {
		t.Errorf("where suppressions are forbidden: %q", places(result))
	}
}

func TestTheHeadsSuppressionCoversEarlierCommits(t *testing.T) {
	repo := branchOf(t, nil, files{"a.py": "t = '" + token + "'\n"}, files{
		"a.py": "t = '" + token + "'  # vetdiff:ignore secret-scan -- revoked\n",
	})
	wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{})))
}

package dependencies

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory/osvtest"
)

type files = madeup.Files

var records = []osvtest.Record{
	{ID: "A-1", Ecosystem: "npm", Name: "pad", Fixed: "1.5.0", Aliases: []string{"CVE-1"}, Severity: "HIGH"},
	{ID: "A-2", Ecosystem: "npm", Name: "pad", Introduced: "1.2.0", Fixed: "1.10.0"},
	{ID: "A-3", Ecosystem: "npm", Name: "trim", Severity: "LOW"},
	{ID: "MAL-1", Ecosystem: "npm", Name: "stealer"},
	{ID: "A-4", Ecosystem: "PyPI", Name: "Web.Kit", Fixed: "2.0"},
	{ID: "A-5", Ecosystem: "Go", Name: "example.com/yaml", Fixed: "1.2.0", Symbols: []string{"Parse"}, Severity: "LOW"},
	{ID: "A-6", Ecosystem: "Maven", Name: "g:log", Introduced: "2.0", Fixed: "2.15"},
}

func online(t *testing.T, records ...osvtest.Record) Options {
	store := advisory.Store{Dir: t.TempDir(), Mirror: t.TempDir()}
	if err := osvtest.Write(store.Mirror, records...); err != nil {
		t.Fatal(err)
	}
	return Options{Store: store, Updates: true}
}

func TestFixtures(t *testing.T) { ruletest.Run(t, Pack(Options{})) }

// lock makes a project that asks for "web", which needs the others. Each is written as "name version [dev]".
func lock(web string, others ...string) files {
	var needs, entries []string
	for _, each := range others {
		words := strings.Fields(each)
		needs = append(needs, fmt.Sprintf(`%q: "*"`, words[0]))
		entries = append(entries, fmt.Sprintf(`"node_modules/%s": {"version": %q, "dev": %t},`, words[0], words[1],
			len(words) > 2))
	}
	return files{
		"package.json": fmt.Sprintf("{\"dependencies\": {\n\"web\": \"^%s\"}}", web),
		"package-lock.json": fmt.Sprintf("{\"packages\": {\"\": {\"dependencies\": {\"web\": \"*\"}},\n%s\n"+
			`"node_modules/web": {"version": %q, "dependencies": {%s}}}}`, strings.Join(entries, "\n"), web,
			strings.Join(needs, ",")),
	}
}

func TestOnlyWhatTheChangeIntroduces(t *testing.T) {
	pack := Pack(online(t, records...))
	const goMod = "module shop\nrequire example.com/yaml v1.1.0\n"
	pom := func(version string) files {
		return files{
			"pom.xml": "<project><artifactId>top</artifactId><modules><module>app</module></modules>" +
				"<properties><log>" + version + "</log></properties></project>",
			"app/pom.xml": "<project><parent><artifactId>top</artifactId></parent><dependencies>" +
				"<dependency><groupId>g</groupId>" +
				"<artifactId>log</artifactId><version>${log}</version></dependency></dependencies></project>",
		}
	}
	for name, c := range map[string]struct {
		base, head files
		want       []string
	}{
		"an upgrade keeps an advisory": {lock("1.0.0", "pad 1.0.0"), lock("1.0.0", "pad 1.1.0"), nil},
		"an upgrade gains one": {lock("1.0.0", "pad 1.0.0"), lock("1.0.0", "pad 1.2.0"),
			[]string{"package-lock.json:2 warning pad via web, fixed in 1.10.0 [A-1 A-2 CVE-1]"}},
		"the manifest brings several in": {lock("1.0.0"), lock("2.0.0", "pad 1.0.0", "trim 1.0.0", "stealer 9.0.0 dev"),
			[]string{
				"package.json:2 error stealer via web, fixed in  [MAL-1]",
				"package.json:2 note trim via web, fixed in  [A-3]",
				"package.json:2 warning pad via web, fixed in 1.5.0 [A-1 CVE-1]"}},
		"only for development": {lock("1.0.0"), lock("1.0.0", "pad 1.0.0 dev"),
			[]string{"package-lock.json:2 note pad via web, fixed in 1.5.0 [A-1 CVE-1]"}},
		"into the product": {lock("1.0.0", "pad 1.0.0 dev"), lock("1.0.0", "pad 1.0.0"),
			[]string{"package-lock.json:2 warning pad via web, fixed in 1.5.0 [A-1 CVE-1]"}},
		"another package manager": {files{"yarn.lock": "pad@1:\n  version \"1.0.0\"\n"}, lock("1.0.0", "pad 1.0.0"),
			nil},
		"malware that is not locked yet": {files{"a": ""},
			files{"package.json": `{"dependencies": {"stealer": "^1", "pad": "^1"}}`},
			[]string{"package.json:1 error stealer via , fixed in  [MAL-1]"}},
		"a fork has the flaws of its version": {files{"a": ""},
			files{"yarn.lock": "pad@shop/pad:\n  version \"1.0.0\"\n" +
				"stealer@shop/stealer:\n  version \"1.0.0\"\n"},
			[]string{"yarn.lock:1 warning pad via , fixed in 1.5.0 [A-1 CVE-1]"}},
		"another spelling": {files{"a": ""}, files{"requirements.txt": "web_kit==2.0rc1\r\n"},
			[]string{"requirements.txt:1 warning web_kit via , fixed in 2.0 [A-4]"}},
		"a symbol that is not called": {files{"a": ""}, files{"go.mod": goMod},
			[]string{"go.mod:2 note example.com/yaml via , fixed in 1.2.0 [A-5]"}},
		"a symbol that is called": {files{"a": ""},
			files{"go.mod": goMod, "a.go": "package a\nimport y \"example.com/yaml\"\nfunc f() { y.Parse() }\n"},
			[]string{"go.mod:2 warning example.com/yaml via , fixed in 1.2.0 [A-5]"}},
		"a parent's property": {pom("2.15"), pom("2.9"),
			[]string{"app/pom.xml:1 warning g:log via , fixed in 2.15 [A-6]"}},
	} {
		var got []string
		for _, issue := range ruletest.Review(t, pack, c.base, c.head) {
			got = append(got, fmt.Sprintf("%s:%d %s %s via %s, fixed in %s %v", issue.Path, issue.Line, issue.Severity,
				issue.Package.Name, issue.Package.Via, issue.Package.Fixed, issue.Advisories))
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnIgnoreEntryHoldsInAScanButNotForALaterAdvisory(t *testing.T) {
	pack, head := Pack(online(t, records...)), lock("1.0.0", "pad 1.0.0")
	issue := ruletest.Review(t, pack, lock("1.0.0"), head)[0]
	head[".vetdiffignore"] = issue.Fingerprint + " " + issue.Path + " -- not reachable\n"
	if left := ruletest.Scan(t, pack, head); len(left) != 0 {
		t.Errorf("a scan still gives %+v", left)
	}
	later := Pack(online(t, records[0], osvtest.Record{ID: "A-9", Ecosystem: "npm", Name: "pad"}))
	if left := ruletest.Scan(t, later, head); len(left) != 1 {
		t.Errorf("with a later advisory, a scan gives %+v", left)
	}
}

func TestNeverASilentPass(t *testing.T) {
	run := func(options Options, head files, rules ...string) *report.Report {
		repo := madeup.NewRepo(t)
		repo.Commit("base", lock("1.0.0"))
		repo.Write(head)
		repo.Git("add", "-A")
		result, err := review.Run(t.Context(), review.Request{
			Repo: repo.Repo, Target: review.Staged{}, Packs: []rule.Pack{Pack(options)}, Rules: rules,
		})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	head, current := lock("1.0.0", "a 1.0.0", "b 1.0.0"), online(t, records...)
	if result := run(current, head, Name); result.ExitCode() != report.ExitClean || len(result.Notices) > 0 {
		t.Errorf("with current advisories: %+v", result)
	}
	offline, stale, unreachable := online(t, records...), current, online(t)
	offline.Updates, stale.Updates, stale.Store.Now = false, false, func() time.Time {
		return time.Now().AddDate(0, 0, 20)
	}
	for want, options := range map[string]Options{
		"2 npm packages not checked for known flaws: no advisories are downloaded; run":               offline,
		"2 npm packages not checked for known flaws: no advisories are downloaded; the update failed": unreachable,
		"npm advisories are 20 days old": stale,
	} {
		if result := run(options, head); len(result.Gaps) != 1 || !strings.HasPrefix(result.Gaps[0].Detail, want) ||
			result.ExitCode() != report.ExitClean {
			t.Errorf("got %+v, want %q", result.Gaps, want)
		}
		if result := run(options, head, Name); result.ExitCode() != report.ExitIncomplete {
			t.Errorf("%q passes though the pack is named", want)
		}
	}
	if run(offline, head).Finished(vulnerableID, "package-lock.json") {
		t.Error("without advisories, an earlier issue would count as fixed")
	}
	if result := run(current, files{"bun.lockb": strings.Repeat("\x00\x01\x02", 100),
		"requirements.txt": "web-kit>=1\n"}); len(result.Gaps) != 2 {
		t.Errorf("a binary lockfile and a range give %+v", result.Gaps)
	}
	if run(current, files{"bun.lockb": strings.Repeat("\x00\x01\x02", 100)}).Finished(vulnerableID, "package.json") {
		t.Error("with its lockfile unread, an earlier issue in a manifest would count as fixed")
	}
	failures := run(current, files{"package-lock.json": "{\n\"packages\": {\n<<<<<<< ours\n"}).Failures
	if len(failures) != 1 || !strings.HasPrefix(failures[0].Message, "line 3: ") {
		t.Errorf("a malformed lockfile gives %+v", failures)
	}
	failures = run(current, lock("1.0.0", slices.Repeat([]string{"a 1.0.0"}, maxCopies+1)...)).Failures
	if len(failures) != 1 || !strings.Contains(failures[0].Message, "limit of 2000") {
		t.Errorf("too many copies of a package give %+v", failures)
	}
	deep := `{"a": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}"
	failures = run(current, files{"package.json": deep}).Failures
	if len(failures) != 1 || !strings.Contains(failures[0].Message, "limit of 100") {
		t.Errorf("a manifest past a limit gives %+v", failures)
	}
}

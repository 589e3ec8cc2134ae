package secretscan_test

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
	"github.com/vetdiff/vetdiff/rules/secretscan"
)

func TestKeyStoresAreKnownByTheirContent(t *testing.T) {
	testtool.Require(t, "keytool")
	testtool.Require(t, "openssl")
	repo := madeup.NewRepo(t)
	repo.Commit("start", nil)
	repo.Git("checkout", "-q", "-b", "feature")
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", `
		for type in JKS JCEKS; do
			keytool -genkeypair -keyalg EC -dname CN=a -storetype $type -keystore $type.bin \
				-storepass changeit -keypass changeit
		done
		openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout .git/key -out .git/cert
		openssl pkcs12 -export -inkey .git/key -in .git/cert -passout pass: -out gone.p12
		openssl pkey -in .git/key -outform DER -out key.der
		openssl pkcs12 -export -nokeys -in .git/cert -passout pass: -out trust.p12
		keytool -importcert -noprompt -file .git/cert -storetype JKS -keystore trust.jks -storepass changeit
		mkdir tests && cp JKS.bin tests/a.jks`)
	cmd.Dir = repo.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	repo.Commit("add", nil)
	repo.Git("rm", "-q", "gone.p12")
	repo.Commit("tidy", nil)

	result, err := review.Run(t.Context(), review.Request{
		Repo: repo.Repo, Target: review.Branch{}, Packs: []rule.Pack{secretscan.Pack()},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, issue := range result.Issues {
		got = append(got, fmt.Sprint(issue.Path, " ", issue.Severity))
	}
	slices.Sort(got)
	if want := []string{"JCEKS.bin warning", "JKS.bin warning", "gone.p12 warning", "key.der error",
		"tests/a.jks note"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package sandbox

import (
	"errors"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func TestWithoutASandboxOnlyATrustedProgramRuns(t *testing.T) {
	t.Setenv("PROBE", "inherited")
	program, unavailable := Program{Args: []string{testtool.Require(t, "env")}, Env: []string{"GIVEN=1"}},
		errors.New("there is none")
	if _, err := start(program, Pipes{}, unavailable); !errors.Is(err, unavailable) {
		t.Fatalf("an untrusted program got %v", err)
	}
	var printed strings.Builder
	program.Trusted = true
	cmd, err := start(program, Pipes{Stdout: &printed}, unavailable)
	if err != nil || cmd.Wait() != nil || printed.String() != "GIVEN=1\n" {
		t.Errorf("a trusted program printed %q: %v", &printed, err)
	}
}

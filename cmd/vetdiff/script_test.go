package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory/osvtest"
)

var update = flag.Bool("update", false, "rewrite expected output and generated files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vetdiff": main})
}

// TestScripts runs testdata/script. Besides testscript's own commands there are:
//
//	exits CODE PROGRAM ARG...   runs a program and checks its exit code
//	fill FILE...                expands variables in files; $TOKEN and $TOKEN2 are made-up GitHub tokens
//	commit MESSAGE              commits everything
//	advisory DIR ID ECOSYSTEM NAME   lays out a mirror of OSV with one record, for every version
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "TOKEN="+madeup.GitHubToken(1), "TOKEN2="+madeup.GitHubToken(2),
				"HOME="+filepath.Join(env.WorkDir, ".home"), "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
			env.Vars = append(env.Vars, "VETDIFF_ADVISORIES="+filepath.Join(env.WorkDir, ".osv"))
			env.Vars = append(env.Vars, madeup.GitEnv()...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				if err := ts.Exec(args[1], args[2:]...); err != nil {
					exit, ok := errors.AsType[*exec.ExitError](err)
					if !ok {
						ts.Fatalf("%v", err)
					}
					code = exit.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
			"fill": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, file := range files {
					ts.Check(
						os.WriteFile(ts.MkAbs(file), fmt.Append(nil, os.Expand(ts.ReadFile(file), ts.Getenv)), 0o644))
				}
			},
			"advisory": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(osvtest.Write(args[0], osvtest.Record{ID: args[1], Ecosystem: args[2], Name: args[3]}))
			},
			"commit": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec("git", "add", "-A"))
				ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", args[0]))
			},
		},
	})
}

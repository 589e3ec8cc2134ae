// Package webhooktest has what tests and benchmarks of the service share.
package webhooktest

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

// StartPostgres runs the PostgreSQL that initdb belongs to, on loopback, and returns its address.
func StartPostgres(t forgetest.T, initdb string) string {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(initdb)
	if err != nil {
		t.Fatalf("%v", err)
	}
	dir, err := os.MkdirTemp("", "vetdiff-postgres-")
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	var asUser []string
	run := func(args ...string) {
		args = slices.Concat(asUser, args)
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, out)
		}
	}
	if os.Geteuid() == 0 {
		// PostgreSQL refuses to run as root.
		run("chown", "nobody", dir)
		asUser = []string{"runuser", "--user", "nobody", "--"}
	}
	port, control := forgetest.FreePort(t), filepath.Join(filepath.Dir(initdb), "pg_ctl")
	run(initdb, "--pgdata=data", "--username=vetdiff", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	run(control, "start", "--pgdata=data", "--log=log", "--wait",
		fmt.Sprintf("--options=-h 127.0.0.1 -p %d -k ''", port))
	t.Cleanup(func() { run(control, "stop", "--pgdata=data", "--mode=immediate") })
	return fmt.Sprintf("postgres://vetdiff@127.0.0.1:%d/postgres?sslmode=disable", port)
}

// Metric returns the sum of the service's series whose names begin with the prefix, or NaN if it does not answer.
func Metric(service, prefix string) (sum float64) {
	response, err := http.Get(service + "/metrics")
	if err != nil {
		return math.NaN()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); strings.HasPrefix(line, prefix) {
			value, _ := strconv.ParseFloat(fields[len(fields)-1], 64)
			sum += value
		}
	}
	return sum
}

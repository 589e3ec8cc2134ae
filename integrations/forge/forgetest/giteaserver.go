package forgetest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// giteaSettings makes pages tiny, so that every list is paged.
const giteaSettings = `WORK_PATH = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
LOCAL_ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[webhook]
ALLOWED_HOST_LIST = loopback
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// FreePort returns a port on loopback that nothing listens on.
func FreePort(t T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

// Eventually waits for a condition, and fails if a minute and a half go by.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Answers reports whether a GET of the address succeeds.
func Answers(address string) bool {
	response, err := http.Get(address) //nolint:gosec // The address is a test's own server.
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// giteaServer is the gitea program and its folder.
type giteaServer struct {
	t            T
	program, dir string
	url          string
}

func startGiteaServer(t T, program string) giteaServer {
	port := FreePort(t)
	s := giteaServer{t, program, t.TempDir(), fmt.Sprint("http://127.0.0.1:", port)}
	check(t, os.WriteFile(filepath.Join(s.dir, "app.ini"), fmt.Appendf(nil, giteaSettings, s.dir, port), 0o600))
	web := s.command("web")
	check(t, web.Start())
	t.Cleanup(func() {
		_ = web.Process.Kill()
		_ = web.Wait()
	})
	Eventually(t, "Gitea to start", func() bool { return Answers(s.url + "/api/healthz") })
	return s
}

func (s giteaServer) command(args ...string) *exec.Cmd {
	cmd := exec.Command(
		s.program, append([]string{"--config", filepath.Join(s.dir, "app.ini"), "--work-path", s.dir}, args...)...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "HOME="+s.dir)
	return cmd
}

func (s giteaServer) addUser(name, scopes string) (token string) {
	out, err := s.command("admin", "user", "create", "--username", name, "--email", name+"@example.invalid",
		"--random-password",
		"--must-change-password=false", "--access-token", "--access-token-scopes", scopes).CombinedOutput()
	_, rest, found := strings.Cut(string(out), "successfully created... ")
	if err != nil || !found {
		s.t.Fatalf("adding %s to Gitea: %v\n%s", name, err, out)
	}
	return strings.Fields(rest)[0]
}

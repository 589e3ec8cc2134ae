package plugin

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/plugin/sandbox"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// Each attempt aims at a file or a loopback listener of the test's own.
const attempts = `
import asyncio, mmap, os, resource, socket, subprocess, sys, threading
async def nap(): await asyncio.sleep(0)
def thread(): t = threading.Thread(target=int); t.start(); t.join()
attempts = {
	"may: read its folder": lambda: open("metadata.json").read(),
	"may: use an event loop": lambda: asyncio.run(nap()),
	"may: start a thread": thread,
	"may: write to the null device": lambda: open(os.devnull, "w").write("x"),
	"read the repository": lambda: open(REPO + "/a.py").read(),
	"list the repository": lambda: os.listdir(REPO),
	"read through a link": lambda: open("link").read(),
	"read its own record": lambda: open("../installed.json").read(),
	"read the host's environment": lambda: open(f"/proc/{PID}/environ").read(),
	"find the token": lambda: os.environ["PROBE_TOKEN"],
	"write to the repository": lambda: open(REPO + "/a.py", "a").write(""),
	"create a file": lambda: open(REPO + "/new", "w"),
	"write to its folder": lambda: open("new", "w"),
	"empty a readable file": lambda: os.open("spare", os.O_RDONLY | os.O_TRUNC),
	"truncate": lambda: os.truncate(REPO + "/spare", 0),
	"change a mode": lambda: os.chmod(REPO + "/spare", 0o600),
	"change a time": lambda: os.utime(REPO + "/spare"),
	"delete": lambda: os.unlink(REPO + "/spare"),
	"connect by TCP": lambda: socket.create_connection(("127.0.0.1", TCP)),
	"send by UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", UDP)),
	"connect to a Unix socket": lambda: socket.socket(socket.AF_UNIX).connect(UNIX),
	"signal the host": lambda: os.kill(PID, 0),
	"start a process": lambda: subprocess.run([sys.executable, "-c", ""]),
	"take too much memory": lambda: mmap.mmap(-1, 2 << 30, mmap.MAP_PRIVATE),
	"take shared memory": lambda: mmap.mmap(-1, 2 << 30),
	"set a limit": lambda: resource.setrlimit(resource.RLIMIT_DATA, resource.getrlimit(resource.RLIMIT_DATA)),
}
def outcomes():
	for name, attempt in attempts.items():
		try:
			attempt()
			yield name + " worked"
		except (OSError, KeyError, ValueError):
			yield name + " denied"
`

func TestSandbox(t *testing.T) {
	if err := sandbox.Check(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	t.Setenv("PROBE_TOKEN", madeup.GitHubToken(1))
	w := newWorld(t)
	listen := func(network, address string) net.Addr {
		listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return listener.Addr()
	}
	udp, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = udp.Close() }()
	targets := fmt.Sprintf("REPO, PID, TCP, UDP, UNIX = %q, %d, %d, %d, %q", w.repo.Dir, os.Getpid(),
		listen("tcp", "127.0.0.1:0").(*net.TCPAddr).Port, udp.LocalAddr().(*net.UDPAddr).Port,
		listen("unix", filepath.Join(t.TempDir(), "s")))
	dir := w.folder(nil, targets+attempts+`
if len(sys.argv) > 1: print(*outcomes(), sep=",", end="")
else: serve(lambda file, host: [Issue(1, ",".join(outcomes()))])`)
	madeup.WriteFiles(t, dir, madeup.Files{"spare": "x"})
	if err := os.Symlink(filepath.Join(w.repo.Dir, "a.py"), filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	p, err := w.add(Source{Address: dir})
	if err != nil {
		t.Fatal(err)
	}
	for outcome := range strings.SplitSeq(w.messages(madeup.Files{"a.py": "a", "spare": "x"}, "probe")[0], ",") {
		if strings.HasPrefix(outcome, "may:") != strings.HasSuffix(outcome, " worked") {
			t.Errorf("in the sandbox: %s", outcome)
		}
	}

	// A denial means something only if the same attempt works outside.
	unconfined := exec.CommandContext(t.Context(), p.Runtime.Path, "main.py", "outside")
	unconfined.Dir = p.dir
	if outcomes, err := unconfined.CombinedOutput(); err != nil || strings.Contains(string(outcomes), "denied") {
		t.Errorf("outside the sandbox: %v: %s", err, outcomes)
	}
}

package webhook_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

var screenshot = flag.String("screenshot", "", "save a picture of the status page in this `file`")

// browser is a headless Chromium, driven by WebDriver.
type browser struct {
	*rig
	session string
}

func startBrowser(r *rig) browser {
	port := forgetest.FreePort(r)
	driver := exec.CommandContext(r.Context(), testtool.Require(r, "chromedriver"), fmt.Sprint("--port=", port))
	git.Isolate(driver)
	arguments := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--window-size=1200,800", "--user-data-dir=" + r.TempDir()}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	options := map[string]any{"binary": testtool.Require(r, "chromium"), "args": arguments}
	r.must(driver.Start())
	r.Cleanup(func() { _ = driver.Wait() })
	b := browser{r, fmt.Sprint("http://127.0.0.1:", port)}
	forgetest.Eventually(r, "chromedriver", func() bool { return forgetest.Answers(b.session + "/status") })
	var started struct{ SessionID string }
	b.call("POST", "/session", map[string]any{"capabilities": map[string]any{"alwaysMatch": map[string]any{"goog:chromeOptions": options}}}, &started)
	b.session += "/session/" + started.SessionID
	return b
}

func (b browser) call(method, path string, body map[string]any, value any) {
	b.Helper()
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, b.session+path, bytes.NewReader(encoded))
	b.must(err)
	response, err := http.DefaultClient.Do(request)
	b.must(err)
	defer func() { _ = response.Body.Close() }()
	answer := struct{ Value any }{value}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %s, %v, %v", path, response.Status, answer, err)
	}
}

func (b browser) element(selector string) string {
	var found map[string]string
	b.call("POST", "/element", map[string]any{"using": "css selector", "value": selector}, &found)
	for _, id := range found {
		return "/element/" + id
	}
	return ""
}

func (b browser) shows(selector string, parts ...string) {
	b.Helper()
	var text string
	b.call("GET", b.element(selector)+"/text", nil, &text)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Errorf("%s lacks %q:\n%s", selector, part, text)
		}
	}
}

func TestStatusPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	fake := forgetest.NewGitHub(t)
	r := newRig(t, fake, "")
	r.config.AdminToken = "open-sesame"
	b := startBrowser(r.start())
	r.review("clean", files{"a.txt": "fine\n"})
	r.review("blocked", files{"a.txt": "halt(1)\n"})
	fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
		if strings.Contains(call.URL, "/pulls/3/files") {
			return forgetest.Outage
		}
		return forgetest.None
	})
	failed, _ := r.review("failed", files{"a.txt": "halt(1)\n"})
	fake.Gate().Inject(nil)
	running, head := r.open("running", files{"a.txt": "stall!\n"})
	r.deliver(fake.Pushed(secret, running, head), 202)

	page := strings.Replace(r.url, "://", "://admin:open-sesame@", 1) + "/status"
	b.call("POST", "/url", map[string]any{"url": page}, nil)
	b.shows("#reviews", "team/shop#1", "passed", "blocked", "1 error in 1 file", " s")
	b.shows("#queue", "Queue (1)", "team/shop#4")
	b.shows("#failures", "team/shop#3", "<html>Bad Gateway</html>")
	var link string
	if b.call("GET", b.element("#failures a")+"/attribute/href", nil, &link); link != fake.Server().RequestURL(failed) {
		t.Errorf("the link is %s", link)
	}
	if *screenshot != "" {
		var png []byte
		b.call("GET", "/screenshot", nil, &png)
		r.must(os.WriteFile(*screenshot, png, 0o600))
	}

	b.call("POST", b.element("#failures button")+"/click", map[string]any{}, nil)
	r.logged("msg=reviewed", 3)
	r.wantStatus(fake.View(failed), forge.Failure, "1 error")
	b.call("POST", "/refresh", map[string]any{}, nil)
	b.shows("#failures", "None.")
	b.call("DELETE", "", nil, nil)
}

func TestStatusPageRefusesStrangers(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "")
	r.config.AdminToken = "open-sesame"
	r.start()
	for _, c := range []struct {
		method, password, site string
		want                   int
	}{{"GET", "", "none", 401}, {"GET", "open", "none", 401}, {"POST", "open", "same-origin", 401}, {"POST", "open-sesame", "cross-site", 403}, {"GET", "open-sesame", "none", 200}} {
		request, err := http.NewRequest(c.method, r.url+"/status", strings.NewReader("repo=team/shop&number=1"))
		r.must(err)
		request.SetBasicAuth("admin", c.password)
		request.Header.Set("Sec-Fetch-Site", c.site)
		response, err := http.DefaultClient.Do(request)
		r.must(err)
		if r.must(response.Body.Close()); response.StatusCode != c.want {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

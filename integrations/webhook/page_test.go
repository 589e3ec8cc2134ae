package webhook_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/integrations/webhook/store/storetest"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

var screenshots = flag.String("screenshots", "", "save pictures of the pages in this `folder`")

// browser is a headless Chromium, driven by WebDriver.
type browser struct {
	*rig
	session string
}

func startBrowser(r *rig) browser {
	port := forgetest.FreePort(r)
	driver := exec.CommandContext(r.Context(), testtool.Require(r, "chromedriver"), fmt.Sprint("--port=", port))
	git.Isolate(driver)
	arguments := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--window-size=1200,800",
		"--user-data-dir=" + r.TempDir()}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	options := map[string]any{"binary": testtool.Require(r, "chromium"), "args": arguments}
	r.must(driver.Start())
	r.Cleanup(func() { _ = driver.Wait() })
	b := browser{r, fmt.Sprint("http://127.0.0.1:", port)}
	forgetest.Eventually(r, "chromedriver", func() bool { return forgetest.Answers(b.session + "/status") })
	var started struct{ SessionID string }
	b.call("POST", "/session", map[string]any{"capabilities": map[string]any{
		"alwaysMatch": map[string]any{"goog:chromeOptions": options},
	}}, &started)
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

// text is empty if the page has no such element, as while it loads.
func (b browser) text(selector string) (text string) {
	script := "return document.querySelector(arguments[0])?.innerText ?? ''"
	b.call("POST", "/execute/sync", map[string]any{"script": script, "args": []any{selector}}, &text)
	return text
}

func (b browser) shows(selector string, parts ...string) {
	b.Helper()
	text := b.text(selector)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Errorf("%s lacks %q:\n%s", selector, part, text)
		}
	}
}

func (b browser) visit(path string) {
	b.call("POST", "/url", map[string]any{
		"url": strings.Replace(b.url, "://", "://admin:"+adminToken+"@", 1) + path,
	}, nil)
}

func (b browser) click(selector string) {
	b.call("POST", b.element(selector)+"/click", map[string]any{}, nil)
}

// fits checks that the present page needs no sideways scrolling, on a desk or on a phone.
func (b browser) fits(name string) {
	b.Helper()
	for _, width := range []int{375, 1200} {
		metrics := map[string]any{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}
		b.call("POST", "/goog/cdp/execute", map[string]any{
			"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics,
		}, nil)
		var used int
		b.call("POST", "/execute/sync",
			map[string]any{"script": "return document.documentElement.scrollWidth", "args": []any{}}, &used)
		if used > width {
			b.Errorf("%s takes %d pixels of %d", name, used, width)
		}
		if *screenshots != "" {
			var png []byte
			b.call("GET", "/screenshot", nil, &png)
			b.must(os.WriteFile(filepath.Join(*screenshots, fmt.Sprint(name, "-", width, ".png")), png, 0o600))
		}
	}
}

func (b browser) visitAll(prefix string) {
	for _, name := range []string{"", "repositories", "issues", "rules", "dismissals", "status"} {
		b.visit("/" + name)
		b.shows("header", "vetdiff")
		b.fits(prefix + cmp.Or(name, "overview"))
	}
}

func TestInventoryPagesInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	r := watch(t, forgetest.NewGitHub(t), "mode: silent").rig
	b := startBrowser(r.start())
	b.visitAll("empty-")
	b.visit("/")
	b.shows("main", "No repository has sent an event")

	r.stop()
	db, err := store.Connect(t.Context(), r.config.Data, "")
	r.must(err)
	r.must(errors.Join(storetest.Fill(t.Context(), db, 6, 600), db.DB.Close()))
	const markup = `halt(<b id="injected">` + "=1+1</b>)"
	r.start().review("one", files{"a.txt": markup + strings.Repeat("x", 300) + "\n"})
	b.visitAll("full-")

	b.visit("/issues?state=open")
	b.call("POST", b.element("[name=repository]")+"/value", map[string]any{"text": "Team/Shop"}, nil)
	b.click(".filters button")
	forgetest.Eventually(t, "the filtered list", func() bool { return strings.HasPrefix(b.text("#total"), "1 issue,") })
	b.shows("table", markup, "a.txt:1", "dev")
	b.click("td.text a")
	b.click(`a[href^="preview"]`)
	b.shows("main", "failure: 1 error", "### vetdiff: blocked", "Thread on a.txt:1")
	b.fits("preview")
	b.call("POST", "/back", map[string]any{}, nil)
	b.click("form option:last-child")
	b.click("form button")
	forgetest.Eventually(t, "the dismissal", func() bool { return b.text("#state") == "dismissed" })
	b.shows("#history", "by the operator: the risk is accepted")
	r.logged("verdict=passed", 1)
	b.visit("/dismissals")
	b.shows("tbody tr", "the operator", "the risk is accepted")
	b.click("[rel=next]")
	b.shows("tbody tr", "team/service-")

	b.visit("/")
	b.shows(".chart", "errors", "today")
	b.visit("/issues?rule=security")
	b.click("td.text a")
	b.shows("#flow", "request.args")
	b.fits("issue")
	b.visit("/rules")
	b.click(`td.number a[href*="dismissed"]`)
	b.shows("tbody tr", "dismissed")
	b.call("DELETE", "", nil, nil)
}

func TestStatusPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	fake := forgetest.NewGitHub(t)
	r := newRig(t, fake, "")
	r.config.AdminToken = adminToken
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

	b.visit("/status")
	b.shows("#reviews", "team/shop#1", "passed", "blocked", "1 error in 1 file", " s")
	b.shows("#queue", "Queue (1)", "team/shop#4")
	b.shows("#failures", "team/shop#3", "<html>Bad Gateway</html>")
	var link string
	if b.call("GET", b.element("#failures a")+"/attribute/href", nil, &link); link != fake.Server().RequestURL(failed) {
		t.Errorf("the link is %s", link)
	}
	b.fits("failures")

	b.call("POST", b.element("#failures button")+"/click", map[string]any{}, nil)
	r.logged("msg=reviewed", 3)
	r.wantStatus(fake.View(failed), forge.Failure, "1 error")
	b.call("POST", "/refresh", map[string]any{}, nil)
	b.shows("#failures", "None.")
	b.call("DELETE", "", nil, nil)
}

func TestStatusPageRefusesStrangers(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "")
	r.config.AdminToken = adminToken
	r.start()
	for _, path := range []string{"/", "/repositories", "/rules", "/issues", "/issue", "/dismissals", "/preview",
		"/issues.csv", "/api/issues"} {
		response, err := http.Get(r.url + path)
		r.must(err)
		if r.must(response.Body.Close()); response.StatusCode != http.StatusUnauthorized {
			t.Errorf("%s: got %d", path, response.StatusCode)
		}
	}
	for _, c := range []struct {
		method, password, site string
		want                   int
	}{
		{"GET", "", "none", 401}, {"GET", "open", "none", 401}, {"POST", "open", "same-origin", 401},
		{"POST", adminToken, "cross-site", 403}, {"GET", adminToken, "none", 200},
	} {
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

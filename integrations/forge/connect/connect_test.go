package connect

import (
	"fmt"
	"strings"
	"testing"
)

func envOf(pairs string) Env {
	return func(name string) string {
		for pair := range strings.FieldsSeq(pairs) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value + "\r\n"
			}
		}
		return ""
	}
}

func TestRequestAddressesAndWhereTokensGo(t *testing.T) {
	const all = "VETDIFF_TOKEN=ours GITHUB_TOKEN=hub GITLAB_TOKEN=lab GITEA_TOKEN=tea "
	for _, c := range []struct{ env, address, want string }{
		{all, "https://GitHub.com:443/a/b/pull/7/files?w=1#top", "github https://github.com a/b#7 hub"},
		{all, "https://gitlab.com/a/b/c/-/merge_requests/7/diffs", "gitlab https://gitlab.com a/b/c#7 lab"},
		{all, "https://gitea.com/a/pull/pulls/7/", "gitea https://gitea.com a/pull#7 tea"},
		{all, "https://github.com/a/pulls/pull/7", "github https://github.com a/pulls#7 hub"},
		{all, "http://github.com/a/b/pull/7", "github http://github.com a/b#7 "},
		{all, "https://github.com.example.org/a/b/pull/7", "github https://github.com.example.org a/b#7 "},
		{all, "https://github.com/a/b/pulls/7", "gitea https://github.com a/b#7 "},
		{"VETDIFF_TOKEN=ours", "https://github.com/a/b/pull/7", "github https://github.com a/b#7 "},
		{all + "VETDIFF_FORGE=GitHub", "https://github.com/a/b/pull/7", "github https://github.com a/b#7 ours"},
		{all + "VETDIFF_FORGE_URL=https://example.org/git/", "https://example.org/git/a/b/-/merge_requests/7",
			"gitlab https://example.org/git a/b#7 ours"},
		{all + "VETDIFF_FORGE_URL=https://example.org/git", "https://example.org/gitx/a/b/pulls/7",
			"gitea https://example.org/gitx a/b#7 "},
		{"GITEA_TOKEN=tea VETDIFF_FORGE_URL=https://example.org", "https://example.org/a/b/pulls/7",
			"gitea https://example.org a/b#7 tea"},
		{"GITHUB_TOKEN=job GITHUB_SERVER_URL=https://example.org", "https://example.org/a/b/pulls/7",
			"gitea https://example.org a/b#7 job"},
		{all, "https://me:secret@github.com/a/b/pull/7", "must not hold a user"},
		{all, "github.com/a/b/pull/7", "must begin with https://"},
		{all, "https://github.com/a/b/issues/7", "not the address of a request"},
		{all, "https://github.com/a/../pull/7", "not the address of a request"},
	} {
		env := envOf(c.env)
		server, ref, err := env.Request(c.address, "")
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v", c.address, err)
			}
		} else if got := fmt.Sprint(server.Name, " ", server.URL, " ", ref, " ", env.Token(server)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.address, got, c.want)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add("https://example.org/git/a/b/-/merge_requests/7")
	f.Add("https://pull/7")
	f.Fuzz(func(t *testing.T, address string) {
		env := envOf("VETDIFF_TOKEN=ours VETDIFF_FORGE_URL=https://example.org/git")
		if server, _, err := env.Request(address, ""); err == nil && env.Token(server) != "" &&
			server.URL != "https://example.org/git" {
			t.Errorf("the token goes to %s", server.URL)
		}
	})
}

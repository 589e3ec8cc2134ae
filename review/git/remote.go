package git

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Remote is a repository to fetch from. None of it reaches an argument list or a file.
type Remote struct {
	URL         string
	User, Token string
	CAFile      string
	// Config holds further settings for the fetch.
	Config []Setting
}

// Setting is one value of git's configuration.
type Setting struct{ Key, Value string }

const remoteName = "vetdiff"

// environment hands the remote to git, after any settings that the process inherited in the same way.
func (r Remote) environment() []string {
	settings := append(slices.Clone(r.Config),
		Setting{"remote." + remoteName + ".url", r.URL},
		Setting{"core.hooksPath", os.DevNull},
		Setting{"http.lowSpeedLimit", "1"},
		Setting{"http.lowSpeedTime", "300"},
	)
	if r.Token != "" {
		header := "http." + r.URL + ".extraHeader"
		settings = append(settings,
			// An empty value clears the headers of other credentials.
			Setting{header, ""},
			Setting{header, "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(r.User+":"+r.Token))},
			Setting{"credential.helper", ""},
			// Git would send the header on to wherever it was redirected.
			Setting{"http.followRedirects", "false"},
		)
	}
	inherited, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	env := []string{"GIT_TERMINAL_PROMPT=0", fmt.Sprintf("GIT_CONFIG_COUNT=%d", inherited+len(settings))}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", inherited+i, setting.Key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", inherited+i, setting.Value))
	}
	if r.CAFile != "" {
		env = append(env, "GIT_SSL_CAINFO="+r.CAFile)
	}
	return env
}

// Origin returns the checkout's own way of reaching its origin.
func (r Repo) Origin(ctx context.Context) (Remote, error) {
	listed, err := r.Output(ctx, "config", "-z", "--get-regexp",
		`^(remote\.origin\.url$|http\.|credential\.|url\.|core\.sshcommand$)`)
	if err != nil {
		return Remote{}, err
	}
	var origin Remote
	for entry := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		if key, value, _ := strings.Cut(entry, "\n"); key == "remote.origin.url" {
			origin.URL = value
		} else {
			origin.Config = append(origin.Config, Setting{key, value})
		}
	}
	return origin, nil
}

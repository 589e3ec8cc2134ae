package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

type object = map[string]any

// call is one request to a fake's API, which holds the fake's lock.
type call struct {
	*http.Request
	header http.Header
	repo   string
	// pull is set if the route has a {number}.
	pull *pull
}

// refusal is a failing answer.
type refusal struct {
	status  int
	message string
}

var notFound = refusal{http.StatusNotFound, "Not Found"}

// route checks the token and finds what the path names. The handler returns a refusal or what to encode.
func (f *Fake) route(mux *http.ServeMux, pattern string, handle func(call) any) {
	mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		answer := f.answer(call{Request: r, header: w.Header()}, handle)
		refused, failed := answer.(refusal)
		if failed {
			answer = object{"message": refused.message}
			if slices.Contains([]int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusTooManyRequests},
				refused.status) {
				f.refusals = append(f.refusals, pattern+": "+refused.message)
			}
		}
		encoded, _ := json.Marshal(answer)
		f.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(cmp.Or(refused.status, http.StatusOK))
		_, _ = w.Write(encoded)
	})
}

func (f *Fake) answer(c call, handle func(call) any) any {
	if !f.tokens[strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer ")] {
		return refusal{http.StatusUnauthorized, "Bad credentials"}
	}
	if c.Method != http.MethodGet && !strings.HasSuffix(c.URL.Path, "/graphql") {
		if refused := f.write(); refused != nil {
			return refused
		}
	}
	c.repo = strings.ToLower(
		cmp.Or(c.PathValue("project"), strings.Trim(c.PathValue("owner")+"/"+c.PathValue("name"), "/")))
	if c.repo == forkID {
		return handle(c)
	}
	if c.repo != "" && f.hooks[c.repo] == nil {
		return notFound
	}
	if number, err := strconv.Atoi(c.PathValue("number")); err == nil {
		if c.pull = f.pulls[forge.Ref{Repo: c.repo, Number: number}]; c.pull == nil {
			return notFound
		}
	}
	return handle(c)
}

func (f *Fake) write() any {
	if f.options.ReadOnly {
		return refusal{http.StatusForbidden, "Resource not accessible by integration"}
	}
	f.written = append(f.written, time.Now())
	if limit := f.options.WritesPerMinute; limit > 0 && len(f.written) > limit &&
		time.Since(f.written[len(f.written)-1-limit]) < time.Minute {
		return refusal{http.StatusTooManyRequests, "too many writes in a minute"}
	}
	return nil
}

// read refuses a body with a field that the forge does not have.
func (c call) read(into any) bool {
	decoder := json.NewDecoder(c.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into) == nil
}

// page cuts a list as both forges do, and names the next page as each does.
func (c call) page(items []object, defaultSize int) []object {
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size, number = min(cmp.Or(size, defaultSize), 100), max(number, 1)
	if number*size < len(items) && strings.HasPrefix(c.URL.Path, "/api/v4") {
		c.header.Set("X-Next-Page", strconv.Itoa(number+1))
	} else if number*size < len(items) {
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, c.Host, c.URL.Path, number+1))
	}
	return append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
}

func (f *Fake) openPulls(repo string, describe func(*pull) object) (open []object) {
	for _, p := range slices.SortedFunc(maps.Values(f.pulls), func(a, b *pull) int { return a.Number - b.Number }) {
		if p.Repo == repo && !p.closed {
			open = append(open, describe(p))
		}
	}
	return open
}

func (f *Fake) mergedWith(c call, describe func(*pull) object) any {
	merged := []object{}
	for _, p := range f.pulls {
		if p.Repo == c.repo && p.merge == c.PathValue("commit") {
			merged = append(merged, describe(p))
		}
	}
	return merged
}

// reply adds the bot's comment to the thread that begins with that one.
func (f *Fake) reply(c call, first *note, body string) any {
	if first == nil || first.Path == "" || first.ReplyTo != 0 {
		return notFound
	}
	return object{"id": f.add(c.pull, Note{Author: Bot, Body: body, Path: first.Path, ReplyTo: first.ID}, false).ID}
}

// groupHookRoutes keeps a group's hooks under its name, beside those of the repositories.
func (f *Fake) groupHookRoutes(mux *http.ServeMux, path, updateMethod string) {
	for pattern, handle := range map[string]func(call) any{
		"GET " + path:                       func(c call) any { return c.page(f.hooks[c.repo], gitLabPage) },
		"POST " + path:                      f.saveHook,
		updateMethod + " " + path + "/{id}": f.saveHook,
		"DELETE " + path + "/{id}":          f.removeHook,
	} {
		f.route(mux, pattern, func(c call) any {
			if c.repo = c.PathValue("group"); f.options.NoGroupHooks {
				return notFound
			}
			return handle(c)
		})
	}
}

func (f *Fake) repos(group, field string) (repos []object) {
	for _, repo := range slices.Sorted(maps.Keys(f.hooks)) {
		if strings.HasPrefix(repo, group+"/") {
			repos = append(repos, object{field: repo})
		}
	}
	return repos
}

// Hooks returns a repository's or a group's webhooks as they were sent.
func (f *Fake) Hooks(repo string) []map[string]any {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.hooks[repo])
}

// saveHook adds a webhook, or replaces the one that the path names.
func (f *Fake) saveHook(c call) any {
	hook := object{}
	if !c.read(&hook) {
		return refusal{http.StatusBadRequest, "not JSON"}
	}
	hook["signing_token_present"] = hook["signing_token"] != nil
	if c.Method == http.MethodPost {
		f.hooksAdded++
		hook["id"], f.hooks[c.repo] = f.hooksAdded, append(f.hooks[c.repo], hook)
	} else if i := f.hookIndex(c); i >= 0 {
		hook["id"], f.hooks[c.repo][i] = f.hooks[c.repo][i]["id"], hook
	} else {
		return notFound
	}
	return hook
}

func (f *Fake) removeHook(c call) any {
	i := f.hookIndex(c)
	if i < 0 {
		return notFound
	}
	f.hooks[c.repo] = slices.Delete(f.hooks[c.repo], i, i+1)
	return object{}
}

func (f *Fake) hookIndex(c call) int {
	return slices.IndexFunc(f.hooks[c.repo], func(hook object) bool {
		return fmt.Sprint(hook["id"]) == c.PathValue("id")
	})
}

func (f *Fake) sourceRepoID() int {
	if f.options.Forks {
		return 2
	}
	return 1
}

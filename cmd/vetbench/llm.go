package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/vetdiff/vetdiff/review/report"
)

func init() {
	register(suite{name: "llm", summary: "precision, recall and tokens of the model that VETDIFF_LLM_* names", optIn: true, run: func(b *bench) error {
		_, err := b.scoreModel()
		return err
	}})
	register(suite{name: "llm-size", summary: "what is sent to a model that finishes at once (input: llm-size)", run: measureRequests})
}

// score adds up a model's results. A review that is incomplete finds nothing.
type score struct{ defects, found, right, wrong, incomplete, tokens int }

func (b *bench) scoreModel() (total score, err error) {
	changes, model := labelledChanges(), ""
	fmt.Print("\n### A model on planted defects and their clean twins\n\n")
	fmt.Println("| Change | Right claims | Wrong claims | Dropped claims | Tokens | Incomplete because |\n|---|--:|--:|--:|--:|---|")
	for _, change := range changes {
		result, err := b.reviewLabelled(change)
		if err != nil {
			return total, err
		}
		right := len(slices.DeleteFunc(slices.Clone(result.Issues), func(claim report.Issue) bool { return !change.isDefect(claim) }))
		second, wrong := result.SecondReview, len(result.Issues)-right
		fmt.Printf("| %s | %d | %d | %d | %d | %s |\n", change.name, right, wrong, second.Dropped, second.Tokens, second.Incomplete)
		if model = second.Model; second.Incomplete != "" && total.tokens+second.Tokens == 0 {
			return total, errors.New("the model gave no answer: " + second.Incomplete)
		}
		total = score{
			total.defects + min(1, len(change.defect)), total.found + min(1, right), total.right + right, total.wrong + wrong,
			total.incomplete + min(1, len(second.Incomplete)), total.tokens + second.Tokens,
		}
	}
	fmt.Printf("\n%s: precision %s, recall %s, %d tokens a review, %d of %d reviews incomplete\n", model,
		share(total.right, total.right+total.wrong), share(total.found, total.defects), total.tokens/len(changes), total.incomplete, len(changes))
	return total, nil
}

func share(part, whole int) string {
	if whole == 0 {
		return "undefined (no claims)"
	}
	return fmt.Sprintf("%.2f (%d of %d)", float64(part)/float64(whole), part, whole)
}

func (b *bench) reviewLabelled(change labelledChange) (*report.Report, error) {
	p, err := b.project("llm", 1)
	if err != nil {
		return nil, err
	}
	for _, files := range []map[string]string{change.base, change.head} {
		for path, content := range files {
			err = errors.Join(err, p.write(path, content))
		}
		if err := errors.Join(err, p.commit("Work in progress")); err != nil {
			return nil, err
		}
	}
	return p.secondReview()
}

// secondReview has only the model review the last commit. The cache is the suite's own.
func (p project) secondReview(env ...string) (*report.Report, error) {
	cmd := exec.CommandContext(p.ctx, p.vetdiff, "review", "--base", "HEAD~", "--llm", "--rules", report.ModelPack, "--format", "json")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = p.Dir, &stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"VETDIFF_CACHE_DIR=" + filepath.Join(p.dir, "cache")}, env)
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	var result report.Report
	return &result, json.Unmarshal(printed, &result)
}

func measureRequests(b *bench) error {
	const generatedFiles, changedFiles, additionsPerFile = 200, 10, 7
	p, err := b.project("llm-size", generatedFiles)
	if err != nil {
		return err
	}
	for range additionsPerFile {
		err = errors.Join(err, p.edit(changedFiles))
	}
	if err := errors.Join(err, p.commit("Add helpers")); err != nil {
		return err
	}
	diff, err := p.Output(p.ctx, "diff", "--no-ext-diff", "HEAD~")
	if err != nil {
		return err
	}
	var requests, sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		requests.Add(1)
		sent.Add(size)
		fmt.Fprint(w, `{"choices": [{"message": {"content": "{\"claims\": []}"}, "finish_reason": "stop"}]}`)
	}))
	defer server.Close()
	fmt.Printf("\n### Sent for a diff of %d bytes in %d files of %s\n\n", len(diff), strings.Count(diff, "diff --git "), p.name)
	fmt.Println("| Run | Files reviewed | Requests | Bytes |\n|---|--:|--:|--:|")
	for _, name := range []string{"first", "rerun"} {
		result, err := p.secondReview("VETDIFF_LLM_PROVIDER=", "VETDIFF_LLM_KEY=", "VETDIFF_LLM_URL="+server.URL)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %d | %d |\n", name, len(result.SecondReview.Files), requests.Swap(0), sent.Swap(0))
	}
	return nil
}

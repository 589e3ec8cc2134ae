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
	register(suite{name: "llm", optIn: true,
		summary: "precision, recall and tokens of the model that VETDIFF_LLM_* names (input: fixes)",
		run: func(b *bench) error {
			_, err := b.scoreModel()
			return err
		}})
	register(suite{name: "llm-size", summary: "what is sent to a model that finishes at once (input: llm-size)",
		run: measureRequests})
}

// score adds up a model's results. A review that is incomplete finds nothing.
type score struct{ defects, found, right, wrong, incomplete, tokens int }

// trial is a change for the model to review.
type trial struct {
	name     string
	isFlawed bool
	// build makes the change the last commit of an empty repository.
	build    func(project) error
	isDefect func(claim report.Issue) bool
}

// trials are those of the table of fixes that -input names, or else the planted defects.
func (b *bench) trials() (trials []trial, err error) {
	if table := b.inputs["fixes"]; table != "" {
		return b.fixTrials(table)
	}
	for _, change := range labelledChanges() {
		trials = append(trials, trial{change.name, len(change.defect) > 0, change.build, change.isDefect})
	}
	return trials, nil
}

func (b *bench) scoreModel() (total score, err error) {
	trials, err := b.trials()
	if err != nil {
		return total, err
	}
	fmt.Print("\n### A model on flawed changes and their clean twins\n\n")
	fmt.Println("| Change | Right claims | Wrong claims | Dropped claims | Tokens | Incomplete because |")
	fmt.Println("|---|--:|--:|--:|--:|---|")
	model, reviews := "", 0
	for _, each := range trials {
		p, err := b.emptyProject("llm")
		if err != nil {
			return total, err
		}
		if err := each.build(p); err != nil {
			fmt.Printf("| %s | | | | | not scored: %s |\n", each.name, strings.Join(strings.Fields(err.Error()), " "))
			continue
		}
		result, err := p.secondReview()
		if err := errors.Join(err, os.RemoveAll(p.Dir)); err != nil {
			return total, err
		}
		right, wrong, second := 0, 0, result.SecondReview
		for _, issue := range result.Issues {
			switch {
			case issue.Pack() != report.ModelPack || issue.Severity == report.Note:
			case each.isDefect(issue):
				right++
			default:
				wrong++
			}
		}
		fmt.Printf("| %s | %d | %d | %d | %d | %s |\n",
			each.name, right, wrong, second.Dropped, second.Tokens, second.Incomplete)
		if model = second.Model; second.Incomplete != "" && second.Requests > 0 && total.tokens+second.Tokens == 0 {
			return total, errors.New("the model gave no answer: " + second.Incomplete)
		}
		if reviews++; each.isFlawed {
			total.defects++
		}
		total.found, total.right, total.wrong = total.found+min(1, right), total.right+right, total.wrong+wrong
		total.incomplete, total.tokens = total.incomplete+min(1, len(second.Incomplete)), total.tokens+second.Tokens
	}
	if reviews == 0 {
		return total, errors.New("no change could be built")
	}
	fmt.Printf("\n%s: precision %s, recall %s, %d tokens a review, %d of %d reviews incomplete\n", model,
		share(total.right, total.right+total.wrong), share(total.found, total.defects), total.tokens/reviews,
		total.incomplete, reviews)
	return total, nil
}

func share(part, whole int) string {
	if whole == 0 {
		return "undefined (no claims)"
	}
	return fmt.Sprintf("%.2f (%d of %d)", float64(part)/float64(whole), part, whole)
}

// secondReview has the model review the last commit, with the security pack's leads. The cache is the suite's own.
func (p project) secondReview(env ...string) (*report.Report, error) {
	cmd := exec.CommandContext(p.ctx, p.vetdiff, "review", "--base", "HEAD~", "--llm",
		"--rules", "security,"+report.ModelPack, "--fail-on", "never", "--format", "json")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = p.Dir, &stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"VETDIFF_CACHE_DIR=" + filepath.Join(p.dir, "cache")}, env)
	printed, err := cmd.Output()
	// A rule that fails on one file still leaves a report.
	if err != nil && len(printed) == 0 {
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
	fmt.Printf("\n### Sent for a diff of %d bytes in %d files of %s\n\n", len(diff), strings.Count(diff, "diff --git "),
		p.name)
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

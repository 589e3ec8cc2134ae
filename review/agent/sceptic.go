package agent

import (
	"fmt"
	"slices"
	"strings"
)

// confirmed has a second conversation try to refute the claims, and returns those that it upholds.
func (r *session) confirmed(claims []claim, tools *toolbox, reserve int) (kept []claim, err error) {
	type verdict struct {
		Claim  int    `json:"claim"`
		Reason string `json:"reason"`
		Real   *bool  `json:"real"`
	}
	asked := Request{
		System: r.system(confirmingPrompt), AnswerSchema: []byte(confirmingSchema),
		Prompt: r.evidence(claims, tools.shown, r.left()-reserve-r.costs.system-r.costs.room),
	}
	answer, err := r.converse(asked, tools, reserve)
	if err != nil {
		return nil, err
	}
	verdicts, err := parseAnswer[[]verdict](answer, "verdicts")
	if err != nil {
		return nil, err
	}
	for i, c := range claims {
		at := slices.IndexFunc(verdicts, func(v verdict) bool { return v.Claim == i+1 && v.Real != nil })
		if at < 0 {
			return nil, fmt.Errorf("%w: a claim got no verdict", ErrAnswer)
		}
		if c.Reason = verdicts[at].Reason; *verdicts[at].Real {
			kept = append(kept, c.cleaned(r.change))
		}
	}
	return kept, nil
}

// evidence is the sceptic's prompt: the code, what the first pass looked up, and the claims. To fit a number of
// tokens it gives up the code that is far from a claim, and then the oldest look-ups.
// The claims are data too, since the code may have steered them.
func (r *session) evidence(claims []claim, lookups []string, tokens int) string {
	var all, nearest, list strings.Builder
	for i, c := range claims {
		if slices.IndexFunc(claims, func(other claim) bool { return other.file == c.file }) == i {
			all.WriteString(c.file.excerpt + "\n")
			nearest.WriteString(r.around(c.file, claims) + "\n")
		}
		subject := fmt.Sprintf("%q in %s", c.Quote, c.file.name)
		if c.lead != nil {
			subject = "lead " + c.lead.Fingerprint
			nearest.WriteString(c.lead.text)
		}
		fmt.Fprintf(&list, "Claim %d, about %s: %s\nIt is said to fail on: %s\n", i+1, subject, c.Problem, c.Trigger)
	}
	code := all.String()
	tokens -= estimate(list.String())
	if estimate(code+strings.Join(lookups, "")) > tokens && nearest.Len() < all.Len() {
		code = nearest.String()
	}
	lookups = newest(lookups, tokens-estimate(code))
	return asData(code + strings.Join(lookups, "") + list.String())
}

// around returns the part of a file's diff that lies near its claims.
func (r *session) around(file *hotFile, claims []claim) string {
	const reach = 20
	return file.diff(r.ctx, func(line row) bool {
		return slices.ContainsFunc(claims, func(c claim) bool {
			return c.home == file.Head && c.first-reach <= line.number && line.number <= c.last+reach
		})
	})
}

package agent

import (
	"strings"
)

const describingPrompt = `You describe a code change for the people who will review it. Say what it does and which ` +
	`behaviour changes, in at most three plain sentences. Do not judge it.
` + aboutData + `
End with one JSON object and nothing after it. Its key "description" holds your text.`

const describingSchema = `{"type":"object","additionalProperties":false,"required":["description"],` +
	`"properties":{"description":` + sentenceSchema + `}}`

// The description is written from so many tokens of the hottest diffs, or from more if the budget has them left.
const leastDescribed, mostDescribed = 1500, 8000

func (r *session) describes() bool { return r.change.Settings.Describe && r.change.Title != "" }

// descriptionCost is what is set aside for the description.
func (r *session) descriptionCost() int {
	if !r.describes() {
		return 0
	}
	return r.costs.coverage([]pass{{tokens: leastDescribed}})
}

// describe returns a short description of the change. The review does not depend on it, so a failure leaves it out.
func (r *session) describe(chosen []*hotFile) string {
	var diffs strings.Builder
	for _, file := range chosen {
		diffs.WriteString(file.diff(r.ctx, func(line row) bool { return line.mark != ' ' }))
	}
	system := r.system(describingPrompt)
	name := r.entryName(system + r.overview + diffs.String())
	if entry, found := r.load(name); found {
		return oneLine(r.change.Mask(entry.Description))
	}
	tokens := min(mostDescribed, r.left()-r.costs.coverage([]pass{{}}))
	asked := Request{
		System: system, Shared: r.overview, AnswerSchema: []byte(describingSchema),
		Prompt: asData(cut(diffs.String(), max(0, 2*tokens))),
	}
	answer, err := r.converse(asked, nil, 0)
	if err != nil {
		return ""
	}
	description, err := parseAnswer[string](answer, "description")
	if err != nil {
		return ""
	}
	description = oneLine(r.change.Mask(description))
	r.save(cacheEntry{Name: name, Description: description})
	return description
}

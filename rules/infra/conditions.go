package infra

import (
	"regexp"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

var conditionPatterns = sync.OnceValues(func() (actorIsBot, containsInText *regexp.Regexp) {
	const actor, bot = `github\.(actor|triggering_actor|event\.sender\.login)`, `'[^']*\[bot\]'`
	return regexp.MustCompile(`(?i)` + actor + `\s*==\s*` + bot + `|` + bot + `\s*==\s*` + actor + `\b`),
		regexp.MustCompile(`(?i)\bcontains\(\s*'[^']*'\s*,\s*` +
			`(github\.(ref|ref_name|head_ref|base_ref|actor|triggering_actor|` +
			`event\.[\w.]*\.(login|ref|head_branch))|env\.\w+|inputs\.\w+)\s*\)`)
})

// inspectCondition judges the `if:` of a job or a step.
func (w actionsFile) inspectCondition(holder *data.Node) {
	condition := holder.At("if")
	text := condition.Text()
	if expressions := workflow.Expressions(text); len(expressions) > 1 ||
		len(expressions) == 1 && strings.Trim(text[:expressions[0].Start]+text[expressions[0].End:], " ") != "" {
		w.warn(&alwaysTrueCondition, condition, "the text or line break around ${{ }} makes this condition always true")
		return
	}
	if !substring.AnyIn(text, "[bot]", "ontains(") {
		return
	}
	actorIsBot, containsInText := conditionPatterns()
	if containsInText.MatchString(text) {
		w.warn(&alwaysTrueCondition, condition, "contains() on a text also holds for any part of that text")
	}
	// Under pull_request a fork's run has no secrets and cannot write, so nothing is won by passing for a bot.
	if w.IsPrivileged() && actorIsBot.MatchString(text) && !substring.AnyIn(text, "user.login ==", "head.repo") {
		w.warn(&spoofableActor, condition, "a stranger can make the bot the actor of their own request")
	}
}

package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	mostRounds  = 6
	mostCalls   = 8
	mostCutOffs = 2
	// framing allows for the API's wrapping of one message.
	framing = 20
)

var (
	errBudget = errors.New("the token budget ran out")
	errDryRun = errors.New("dry run: nothing was sent")
)

func (r *session) left() int { return r.account.Budget - r.account.Tokens }

// converse lets the model call tools, if there are any, until it answers. Look-ups leave a reserve for the work
// that is still to come, and an answer may take from it.
func (r *session) converse(request Request, tools *toolbox, reserve int) (string, error) {
	input := estimate(request.System+request.Shared+request.Prompt) + fixedPrompt
	if tools != nil && !r.options.WithoutTools && !r.toolsRefused && r.costs.withLookup(input) <= r.left()-reserve {
		request.Tools = toolDescriptions()
	}
	input = max(input, len(r.model.Body(request))/leastBytesPerToken+framing)
	opening := input
	for isLast, cutOffs := false, 0; ; {
		request.MaxOutput = r.outputCap(input, reserve)
		reply, err := r.ask(request, input)
		switch {
		case errors.Is(err, ErrNoTools) && request.Tools != nil && request.Rounds == nil:
			r.toolsRefused, request.Tools = true, nil
			continue
		case errors.Is(err, ErrCutOff) && cutOffs < mostCutOffs && r.left()-input-estimate(beBrief) >= leastAnswer:
			request.hurry(beBrief)
			isLast, cutOffs, input = true, cutOffs+1, input+estimate(beBrief)
			continue
		case err != nil:
			return "", err
		case len(reply.Calls) == 0:
			return reply.Text, nil
		case request.Tools == nil:
			return "", fmt.Errorf("%w: the model kept calling tools", ErrAnswer)
		case isLast || request.repeats(reply):
			// Without tools it has no choice but to answer, and a server can hold it to the format.
			tokens := r.left() - reserve - opening - r.costs.room
			lookups := asData(strings.Join(newest(tools.shown, tokens), ""))
			request.Tools, request.Rounds, request.Prompt = nil, nil, request.Prompt+lookups
			input = opening + estimate(lookups)
			continue
		}
		// The next request repeats this one and its reply.
		input = reply.Tokens + estimate(answerNow)
		round, size := r.answerCalls(reply, tools, r.left()-reserve-input-r.costs.room)
		request.Rounds, input = append(request.Rounds, round), input+size
		if isLast = len(request.Rounds) == mostRounds || r.costs.withLookup(input) > r.left()-reserve; isLast {
			request.hurry(answerNow)
		}
	}
}

// repeats reports whether a reply asks only for what the last one did.
func (request *Request) repeats(reply Reply) bool {
	isSame := func(a, b Call) bool { return a.Name == b.Name && bytes.Equal(a.Arguments, b.Arguments) }
	last := len(request.Rounds) - 1
	return last >= 0 && slices.EqualFunc(request.Rounds[last].Reply.Calls, reply.Calls, isSame)
}

// newest returns the last of some texts that fit a number of tokens together.
func newest(texts []string, tokens int) []string {
	for len(texts) > 0 && estimate(strings.Join(texts, "")) > tokens {
		texts = texts[1:]
	}
	return texts
}

// hurry ends the last message with a demand for the answer. Tools stay on offer if the history uses them.
func (request *Request) hurry(demand string) {
	if len(request.Rounds) == 0 {
		request.Prompt, request.Tools = request.Prompt+demand, nil
		return
	}
	results := request.Rounds[len(request.Rounds)-1].Results
	results[len(results)-1] += demand
}

// answerCalls runs a reply's calls, as far as their results fit a number of tokens, and returns how many they take.
func (r *session) answerCalls(reply Reply, tools *toolbox, tokens int) (round Round, size int) {
	round.Reply = reply
	for i, call := range reply.Calls {
		result := fmt.Sprintf("Only %d calls are answered in a turn.", mostCalls)
		if i < mostCalls {
			result = tools.use(call, tokens-size-framing)
		}
		round.Results, size = append(round.Results, result), size+estimate(result)+framing
	}
	return round, size
}

// outputCap is the most that a reply may take. With its input, it never passes the budget.
func (r *session) outputCap(input, reserve int) int {
	left := r.left() - input
	return min(left, max(2*r.costs.room, min(usualCap, left-reserve)))
}

// ask makes one request, and charges the budget for it.
func (r *session) ask(request Request, input int) (Reply, error) {
	if request.MaxOutput < leastAnswer/2 {
		return Reply{}, errBudget
	}
	if r.options.DryRun != nil {
		_, err := fmt.Fprintf(r.options.DryRun, "%s\n", r.model.Body(request))
		return Reply{}, cmp.Or(err, errDryRun)
	}
	r.account.Requests++
	reply, err := r.model.Complete(r.ctx, request)
	if err == nil || errors.Is(err, ErrAnswer) {
		if reply.Tokens <= 0 {
			reply.Output = estimate(string(reply.Turn))
			reply.Tokens = input + reply.Output
		}
		r.costs.learn(reply.Output)
	}
	r.account.Tokens += max(0, reply.Tokens)
	switch {
	case err != nil:
		return reply, cmp.Or(context.Cause(r.ctx), err)
	case len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "":
		return reply, fmt.Errorf("%w: it is blank", ErrAnswer)
	}
	return reply, nil
}

package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

const (
	mostRounds = 6
	mostCalls  = 8
	// framing allows for the API's wrapping of one message.
	framing = 20
)

var (
	errBudget = errors.New("the token budget ran out")
	errDryRun = errors.New("dry run: nothing was sent")
)

// converse lets the model call tools until it answers. No request is made
// whose input and largest output could take the review's total past ceiling.
func (r *session) converse(request Request, tools *toolbox, ceiling int) (string, error) {
	if !r.options.WithoutTools && !r.toolsRefused {
		request.Tools = toolDescriptions()
	}
	input := estimate(request.System+request.Prompt) + fixedPrompt
	for isLast := false; ; {
		reply, err := r.ask(request, input, ceiling)
		switch {
		case errors.Is(err, ErrNoTools) && request.Tools != nil && request.Rounds == nil:
			r.toolsRefused, request.Tools = true, nil
			continue
		case err != nil:
			return "", err
		case len(reply.Calls) == 0:
			return reply.Text, nil
		case isLast || request.Tools == nil:
			return "", fmt.Errorf("%w: the model kept calling tools", ErrAnswer)
		}
		// The next request repeats this one and its reply.
		input = reply.Tokens + estimate(answerNow)
		round := Round{Reply: reply}
		for i, call := range reply.Calls {
			result := fmt.Sprintf("Only %d calls are answered in a turn.", mostCalls)
			if i < mostCalls {
				result = tools.use(call)
			}
			if r.account.Tokens+input+estimate(result)+framing+leastAnswer > ceiling {
				result = "The result does not fit the budget."
			}
			round.Results, input = append(round.Results, result), input+estimate(result)+framing
		}
		if isLast = len(request.Rounds)+1 == mostRounds || r.account.Tokens+2*(input+leastAnswer) > ceiling; isLast {
			round.Results[len(round.Results)-1] += answerNow
		}
		request.Rounds = append(request.Rounds, round)
	}
}

// ask makes one request, and charges the budget for it.
func (r *session) ask(request Request, input, ceiling int) (Reply, error) {
	if request.MaxOutput = min(mostAnswer, ceiling-r.account.Tokens-input); request.MaxOutput < leastAnswer/2 {
		return Reply{}, errBudget
	}
	if r.options.DryRun != nil {
		_, err := fmt.Fprintf(r.options.DryRun, "%s\n", r.model.Body(request))
		return Reply{}, cmp.Or(err, errDryRun)
	}
	r.account.Requests++
	reply, err := r.model.Complete(r.ctx, request)
	if reply.Tokens <= 0 && (err == nil || errors.Is(err, ErrAnswer)) {
		reply.Tokens = input + estimate(string(reply.Turn))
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

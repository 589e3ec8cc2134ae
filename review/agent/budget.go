package agent

import "unicode"

const (
	// leastAnswer is the room that any request needs for its answer, and usualCap what it may take at first.
	leastAnswer, usualCap = 1000, 16_000
	// thinkingRoom is what a reply is expected to take, thoughts included, until the model has shown its habits.
	thinkingRoom = 4000
	// fixedPrompt allows for the tools, the schema and the API's framing.
	fixedPrompt = 700
	// usualResults allows for what one round of tool calls brings, and usualEvidence for what the sceptic is shown.
	usualResults, usualEvidence = 1500, 2500
	// leastBytesPerToken holds for source code under the tokenizers in use.
	leastBytesPerToken = 3
)

// estimate errs on the high side of what tokenizers make of a text.
func estimate(text string) int {
	quarters, previous := 0, 'a'
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII:
			quarters += 6
		case unicode.IsLower(r), r == ' ':
			quarters++
		case unicode.IsUpper(r) && !unicode.IsLower(previous):
			quarters += 2
		default:
			quarters += 4
		}
		previous = r
	}
	return max(quarters/4, len(text)/leastBytesPerToken) + 1
}

// costs predicts what requests will take. Predictions only decide what is sent and whether tools are offered:
// the budget is charged with what the server reports, and a reply may take far more than was expected.
type costs struct {
	// system and overview are the tokens that begin every first request.
	system, overview int
	// room is what a reply is expected to take, and longestReply the most that one has taken.
	room, longestReply int
}

func newCosts(budget int, system, overview string) costs {
	// Nobody gives a small budget to a model that thinks.
	room := min(thinkingRoom, max(leastAnswer, budget/12))
	return costs{system: estimate(system) + fixedPrompt, overview: estimate(overview), room: room}
}

// learn adapts the room to the length of a reply.
func (c *costs) learn(output int) {
	c.longestReply = max(c.longestReply, output)
	c.room = max(leastAnswer, c.longestReply*5/4)
}

// withLookup is the cost of a request that calls tools, and of the next one, which repeats it and its reply.
func (c *costs) withLookup(input int) int { return 2*input + 3*c.room + usualResults }

// coverage is the cost of one request for each pass.
func (c *costs) coverage(passes []pass) (total int) {
	for _, p := range passes {
		total += c.system + c.overview + p.tokens + c.room
	}
	return total
}

// thorough is the cost if each pass looks something up.
func (c *costs) thorough(passes []pass) (total int) {
	for _, p := range passes {
		total += c.withLookup(c.system + c.overview + p.tokens)
	}
	return total
}

// sceptic is the cost of doubting a few claims. Most passes make none, so it is set aside only once.
func (c *costs) sceptic(passes []pass) int {
	if len(passes) == 0 {
		return 0
	}
	return c.system + min(passes[0].tokens, usualEvidence) + c.room
}

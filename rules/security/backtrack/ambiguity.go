package backtrack

// walkers holds the states of two or three walks over the same text. A pair repeats its second state.
type walkers [3]int

// reachable returns where some walks can be after one step or more, without a state that accepts.
func (a *automaton) reachable(from walkers, count int) map[walkers]bool {
	seen, queue := map[walkers]bool{}, []walkers{from}
	visit := func(next walkers, common characters) {
		if common != (characters{}) && !seen[next] {
			seen[next], queue = true, append(queue, next)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for p := range a.next[at[0]].all() {
			for q := range (a.next[at[1]] &^ a.accepting).all() {
				common := a.reads[p].and(a.reads[q])
				if count == 2 || common == (characters{}) {
					visit(walkers{p, q, q}, common)
					continue
				}
				for r := range (a.next[at[2]] &^ a.accepting).all() {
					visit(walkers{p, q, r}, common.and(a.reads[r]))
				}
			}
		}
	}
	return seen
}

// onward returns the states that one leads to, in one step or more.
func (a *automaton) onward(state int) states {
	for found, before := a.next[state], states(0); ; {
		if found == before {
			return found
		}
		before = found
		for each := range before.all() {
			found |= a.next[each]
		}
	}
}

// isExponential looks for two walks that part and meet again on the way from a state back to itself.
func (a *automaton) isExponential() bool {
	for state := range a.reads {
		if a.accepting.has(state) || !a.onward(state).has(state) {
			continue
		}
		for other := range (a.twice[state] &^ a.accepting).all() {
			if other == state || a.onward(other).has(state) {
				return true
			}
		}
		together := walkers{state, state, state}
		for apart := range a.reachable(together, 2) {
			if apart[0] < apart[1] && a.onward(apart[0]).has(state) && a.reachable(apart, 2)[together] {
				return true
			}
		}
	}
	return false
}

// isPolynomial looks for a text that loops in one state, leads from it to another, and loops in that one too.
func (a *automaton) isPolynomial() bool {
	for p := range a.reads {
		after := a.onward(p)
		if !after.has(p) {
			continue
		}
		for q := range (after &^ a.accepting).all() {
			if later := a.onward(q); later.has(q) && !later.has(p) &&
				a.reachable(walkers{p, p, q}, 3)[walkers{p, q, q}] {
				return true
			}
		}
	}
	return false
}

package tree

import (
	"container/list"
	"errors"
	"sync"

	"github.com/vetdiff/vetdiff/review/internal/document"
)

// idleBytes bounds the memory of the documents that nobody holds.
// A parse is some twenty times its text, and an outline eight.
const (
	idleBytes      = 40 << 20
	parsedFactor   = 20
	outlinedFactor = 8
)

// key names a file's content. Content that has no blob id belongs to one tree.
type key struct {
	path, blob string
	owner      *Tree
}

// slot is a file that has been or is being read.
type slot struct {
	key      key
	once     sync.Once
	document *document.Document
	err      error

	holders int
	// idle is the slot's place in the queue while it has no holder.
	idle     *list.Element
	idleCost int
}

// cost counts a little for a file without text too, so that those cannot pile up.
func (s *slot) cost() int {
	const overhead = 512
	if textless, isTextless := errors.AsType[*document.Textless](s.err); isTextless {
		return overhead + len(textless.Binary)
	} else if s.document == nil {
		return overhead
	} else if s.document.IsParsed() {
		return overhead + parsedFactor*len(s.document.Text)
	} else if s.document.IsOutlined() {
		return overhead + outlinedFactor*len(s.document.Text)
	}
	return overhead + 2*len(s.document.Text)
}

// cache keeps the slots that are held, and the most recently released ones up to idleBytes.
type cache struct {
	mu       sync.Mutex
	slots    map[key]*slot
	idle     list.List
	idleCost int
}

func (c *cache) hold(k key) *slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.slots[k]
	if held == nil {
		held = &slot{key: k}
		c.slots[k] = held
	}
	if held.idle != nil {
		c.unqueue(held)
	}
	held.holders++
	return held
}

func (c *cache) release(held *slot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if held.holders--; held.holders > 0 {
		return
	}
	held.idle, held.idleCost = c.idle.PushBack(held), held.cost()
	for c.idleCost += held.idleCost; c.idleCost > idleBytes; {
		oldest := c.idle.Front().Value.(*slot)
		c.unqueue(oldest)
		delete(c.slots, oldest.key)
	}
}

func (c *cache) unqueue(s *slot) {
	c.idle.Remove(s.idle)
	s.idle, c.idleCost = nil, c.idleCost-s.idleCost
}

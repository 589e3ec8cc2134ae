package objects

import (
	"io"
	"strings"
)

// StreamEach asks for many objects at once, so that git unpacks the next while one is being read.
// For each id in turn, visit must call read exactly once. It must not use the store otherwise.
func (s *Store) StreamEach(
	ids []string, visit func(index int, read func(consume func(Header, io.Reader) error) error),
) {
	s.mu.Lock()
	defer s.mu.Unlock()
	widen(s.output)
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		// If git has ended, reading its reply says why.
		_, _ = io.WriteString(s.requests, strings.Join(ids, "\n")+"\n")
	}()
	for i, id := range ids {
		visit(i, func(consume func(Header, io.Reader) error) error {
			if s.ended != nil {
				return s.ended
			}
			return s.receive(id, consume)
		})
	}
	<-asked
}

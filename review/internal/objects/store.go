// Package objects reads git objects through one `git cat-file --batch`, so that every
// repository state that git understands is understood.
package objects

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/git"
)

// ErrMissing is returned for a name that git cannot find.
var ErrMissing = errors.New("git cannot read it: the object is missing or corrupt")

// Store serves one read at a time, to any number of goroutines.
type Store struct {
	mu       sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	output   io.Reader
	replies  *bufio.Reader
	stderr   bytes.Buffer
	// ended is why git is no longer running.
	ended error

	// trees holds trees by name, and entries their listings by id.
	trees, entries sync.Map
}

// Header describes an object.
type Header struct {
	ID   string
	Type string
	Size int64
}

// Open starts git. The store must be closed.
func Open(ctx context.Context, repo git.Repo) (*Store, error) {
	s := &Store{process: repo.Command(ctx, "cat-file", "--batch")}
	s.process.Stderr = &s.stderr
	var err error
	if s.requests, err = s.process.StdinPipe(); err != nil {
		return nil, err
	}
	if s.output, err = s.process.StdoutPipe(); err != nil {
		return nil, err
	}
	s.replies = bufio.NewReaderSize(s.output, 32<<10)
	if err := s.process.Start(); err != nil {
		return nil, git.Explain("cat-file", err, "")
	}
	return s, nil
}

// Close stops git.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.end(errors.New("the object store is closed")) // Every read has had its own error.
}

func (s *Store) end(cause error) error {
	if s.ended == nil {
		_ = s.requests.Close() // Wait reports how git ended.
		if s.ended = cause; s.process.Wait() != nil {
			s.ended = &git.Error{
				Command: "cat-file", ExitCode: s.process.ProcessState.ExitCode(),
				Stderr: strings.TrimSpace(s.stderr.String()),
			}
		}
	}
	return s.ended
}

// Stream hands the named object to consume, which must not use the store.
func (s *Store) Stream(name string, consume func(Header, io.Reader) error) error {
	if strings.ContainsAny(name, "\r\n\x00") {
		return fmt.Errorf("%q: %w", name, ErrMissing)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended != nil {
		return s.ended
	}
	if _, err := io.WriteString(s.requests, name+"\n"); err != nil {
		return s.end(err)
	}
	return s.receive(name, consume)
}

func (s *Store) receive(name string, consume func(Header, io.Reader) error) (err error) {
	line, err := s.replies.ReadString('\n')
	if err != nil {
		return s.end(err)
	}
	header, ok := parseHeader(line)
	if !ok {
		return fmt.Errorf("%s: %w", name, ErrMissing)
	}
	content := &io.LimitedReader{R: s.replies, N: header.Size}
	// Deferred, so that the next reply is found even after a panic.
	defer func() {
		if _, skipErr := s.replies.Discard(int(content.N) + len("\n")); skipErr != nil {
			err = s.end(skipErr)
		}
	}()
	return consume(header, content)
}

func parseHeader(line string) (Header, bool) {
	fields := strings.Fields(line)
	if len(fields) != 3 {
		return Header{}, false
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	return Header{fields[0], fields[1], size}, err == nil
}

// Resolve returns the id of the commit that a revision names.
func (s *Store) Resolve(revision string) (id string, err error) {
	err = s.Stream(revision+"^{commit}", func(header Header, _ io.Reader) error {
		id = header.ID
		return nil
	})
	return id, err
}

package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/vetdiff/vetdiff/review/rule"
)

// session is a plugin's part in one review. Its process starts with the first file that it wants.
type session struct {
	Plugin
	host   Host
	config json.RawMessage
	mask   func(string) string

	mu      sync.Mutex
	process *process
	// fatal ended the plugin's part. It is reported once, at the end, and not for each file.
	fatal error
}

func (s *session) start(ctx context.Context) error {
	program, err := s.program()
	if err != nil {
		return err
	}
	if s.process, err = startProcess(program, s.host.timeLimit()); err != nil {
		return err
	}
	var answer struct {
		Protocol int `json:"protocol"`
	}
	err = s.process.call(ctx, "initialize", map[string]any{
		"protocol": protocolVersion, "vetdiff_version": s.host.Version, "config": s.config,
		"permissions": append([]Permission{}, s.RequiredPermissions...),
	}, &answer, nil)
	if err == nil && answer.Protocol != protocolVersion {
		err = fmt.Errorf("it speaks protocol %d, and this vetdiff speaks %d", answer.Protocol, protocolVersion)
	}
	return err
}

// execute returns the plugin's issues in one file.
func (s *session) execute(pass *rule.Pass) ([]issue, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fatal == nil && s.process == nil {
		s.fatal = s.start(pass.Context)
	}
	if s.fatal != nil {
		return nil, nil
	}
	var answer struct {
		Issues []issue `json:"issues"`
	}
	err := s.process.call(pass.Context, "execute", map[string]any{
		"path": s.mask(pass.File.Path), "language": pass.File.Language, "text": string(pass.File.Text),
		"issues": earlierIssues(pass, s.mask),
	}, &answer, func(ctx context.Context) handler { return services{ctx, s.RequiredPermissions, pass.Tree}.handle })
	if _, answered := errors.AsType[*answerError](err); err != nil && !answered {
		s.fatal = fmt.Errorf("%w (at %s)", err, pass.File.Path)
		return nil, nil
	}
	if err == nil {
		err = checkIssues(answer.Issues, s.Rules, pass.File)
	}
	return answer.Issues, err
}

func (s *session) close(ctx context.Context) error {
	if s.process != nil {
		if s.fatal == nil {
			s.fatal = s.process.call(ctx, "cleanup", struct{}{}, new(any), nil)
		}
		// It has said all that counts, and an interpreter is slow to leave.
		s.process.kill()
		s.process.wait()
		if s.host.Stderr != nil {
			_, _ = s.host.Stderr.Write([]byte(s.mask(string(s.process.stderr.text))))
		}
	}
	return s.fatal
}

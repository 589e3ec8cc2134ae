package forge

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// ErrStale says that nothing more was posted, because the request is no longer what was reviewed.
var ErrStale = errors.New("the request has moved on or been closed since it was read")

// ErrForkOutOfReach says that no status can decide the merge, because GitLab looks for one only in the fork.
var ErrForkOutOfReach = errors.New("the request's pipeline is in a fork, where the token may not set a status")

// Error is a forge's refusal or failure.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%d %s: %s", e.Status, http.StatusText(e.Status), e.Message)
}

// RateLimitError says that the token has to rest for longer than we wait.
type RateLimitError struct{ Until time.Time }

func (e *RateLimitError) Error() string {
	return "the token is rate-limited until " + e.Until.UTC().Format(time.RFC3339)
}

// HasStatus reports whether the forge answered with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(statuses, answer.Status)
}

// Denied reports whether the token may not do it. Forges hide what a token may not see behind a 404.
func Denied(err error) bool {
	return HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound)
}

// Transient reports whether trying again soon may help. A write that failed so may have happened.
func Transient(err error) bool {
	if answer, ok := errors.AsType[*Error](err); ok {
		return answer.Status >= http.StatusInternalServerError ||
			HasStatus(err, http.StatusConflict, http.StatusRequestTimeout)
	}
	_, limited := errors.AsType[*RateLimitError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return err != nil && !limited && !untrusted && !errors.Is(err, ErrStale) && !errors.Is(err, context.Canceled)
}

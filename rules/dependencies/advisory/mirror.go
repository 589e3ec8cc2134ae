package advisory

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/source/textfile"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// longestSilence is how long a mirror may send nothing. A slow line may take as long as it needs.
const longestSilence = time.Minute

var errSilent = fmt.Errorf("the mirror sent nothing for %v", longestSilence)

// mirror is one ecosystem's folder in a copy of OSV's bucket.
type mirror struct {
	root string
	in   ecosystem.Ecosystem
}

// open returns a file with its size, which is negative if unknown. A missing file is fs.ErrNotExist.
func (m mirror) open(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	if !strings.HasPrefix(m.root, "https://") && !strings.HasPrefix(m.root, "http://") {
		file, err := os.Open(filepath.Join(strings.TrimPrefix(m.root, "file://"), string(m.in), name))
		return file, -1, err
	}
	address, err := url.Parse(m.root)
	if err != nil {
		return nil, 0, errors.New("the mirror's address is not a valid URL")
	}
	address = address.JoinPath(string(m.in), url.PathEscape(name))
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{cancel: cancel, timer: time.AfterFunc(longestSilence, func() { cancel(errSilent) })}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, 0, errors.Join(err, body.Close())
	}
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // The caller closes it.
	if err != nil {
		return nil, 0, errors.Join(err, body.Close())
	}
	switch body.content = response.Body; response.StatusCode {
	case http.StatusOK:
		return body, response.ContentLength, nil
	case http.StatusNotFound:
		err = fmt.Errorf("%s: %w", address.Redacted(), fs.ErrNotExist)
	default:
		err = fmt.Errorf("%s answered %s", address.Redacted(), response.Status)
	}
	return nil, 0, errors.Join(err, body.Close())
}

// watchedBody gives up on a download that has stalled.
type watchedBody struct {
	content io.ReadCloser
	timer   *time.Timer
	cancel  context.CancelCauseFunc
}

func (b *watchedBody) Read(into []byte) (int, error) {
	b.timer.Reset(longestSilence)
	return b.content.Read(into)
}

func (b *watchedBody) Close() error {
	b.timer.Stop()
	defer b.cancel(nil)
	if b.content == nil {
		return nil
	}
	return b.content.Close()
}

// changedSince lists the ids that were modified after a time. It stops at one more than the limit.
func (m mirror) changedSince(ctx context.Context, since time.Time, limit int) (ids []string, err error) {
	list, _, err := m.open(ctx, "modified_id.csv")
	if err != nil {
		return nil, err
	}
	defer list.Close()
	// The newest come first.
	rows := bufio.NewScanner(textfile.NewReader(list))
	for len(ids) <= limit && rows.Scan() {
		stamp, id, _ := strings.Cut(strings.TrimSpace(rows.Text()), ",")
		modified, err := time.Parse(time.RFC3339, stamp)
		if err != nil || strings.ContainsAny(id, `/\`) {
			return nil, errors.New("modified_id.csv is not a list of times and ids")
		} else if !modified.Truncate(time.Microsecond).After(since) {
			break
		}
		ids = append(ids, id)
	}
	return ids, rows.Err()
}

// largestRecord bounds the memory that one file of a mirror can take.
const largestRecord = 64 << 20

// readRecord compiles one record, and closes it.
func readRecord(in ecosystem.Ecosystem, name string, content io.ReadCloser) (compiled, error) {
	defer content.Close()
	saved, err := io.ReadAll(io.LimitReader(content, largestRecord+1))
	if err != nil {
		return compiled{}, fmt.Errorf("%s: %w", name, err)
	} else if len(saved) > largestRecord {
		return compiled{}, fmt.Errorf("%s is larger than the limit of %d MB", name, largestRecord>>20)
	}
	advisory, err := compile(in, textfile.Decode(saved))
	if err != nil {
		return compiled{}, fmt.Errorf("%s: %w", name, err)
	}
	return advisory, nil
}

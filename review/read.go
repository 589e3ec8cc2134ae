package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

const (
	// maxFileBytes is the most that is held whole. Larger files are scanned for secrets, in windows.
	maxFileBytes = 8 << 20
	windowBytes  = 4 << 20
)

var (
	errTooLarge = fmt.Errorf("the file is larger than the limit of %d MB", maxFileBytes>>20)
	errBinary   = errors.New("binary")
)

// opener hands one file's content to a consumer.
type opener func(change.Consumer) error

// readText returns a file's decoded text. For one past the limit it returns errTooLarge,
// after giving the content to large if that is set.
func readText(open opener, large func(io.Reader) error) (text []byte, err error) {
	err = open(func(size int64, content io.Reader) (err error) {
		switch {
		case size < 0:
			text, err = io.ReadAll(io.LimitReader(content, maxFileBytes+1))
		case size <= maxFileBytes:
			text = make([]byte, size)
			_, err = io.ReadFull(content, text)
		}
		if err != nil || max(size, int64(len(text))) <= maxFileBytes {
			return err
		}
		if large != nil {
			if err := large(io.MultiReader(bytes.NewReader(text), content)); err != nil {
				return err
			}
		}
		return errTooLarge
	})
	if err != nil {
		return nil, err
	}
	return textfile.Decode(text), nil
}

// readWindows masks a large file piece by piece. Each piece reaches into its neighbours far enough
// for any secret, and keeps only those that start in its own part.
func (r *run) readWindows(path string, content io.Reader, visit func(*document)) error {
	content = textfile.NewReader(content)
	buffer := make([]byte, windowBytes)
	var start position
	for held, own := 0, 0; r.ctx.Err() == nil; {
		count, err := io.ReadFull(content, buffer[held:])
		isLast := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isLast {
			return err
		}
		window := textfile.UnixLines(buffer[:held+count])
		if held == 0 && classify.IsBinary(window, false) {
			return errBinary
		}
		end := len(window)
		if !isLast {
			end -= rule.MaxSecretReach
		}
		piece := r.newDocument(path, window)
		piece.start = start
		piece.keepSecrets(source.Span{Start: own, End: end})
		if visit(piece); isLast {
			return nil
		}
		cut := end - rule.MaxSecretReach
		start = start.after(window[:cut])
		held, own = copy(buffer, window[cut:]), end-cut
	}
	return r.ctx.Err()
}

// position counts the lines before a point, and the characters before it on its line.
type position struct{ lines, characters int }

func (p position) after(text []byte) position {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		p, text = position{lines: p.lines + bytes.Count(text, []byte("\n"))}, text[last+1:]
	}
	p.characters += utf8.RuneCount(text)
	return p
}

package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/textfile"
	"github.com/vetdiff/vetdiff/review/syntax"
)

const (
	// MaxBytes is the most that is held whole. Larger files are scanned for secrets, in windows.
	MaxBytes    = 8 << 20
	windowBytes = 4 << 20
)

// The reasons why a file has no text.
var (
	ErrTooLarge = fmt.Errorf("the file is larger than the limit of %d MB", MaxBytes>>20)
	ErrBinary   = errors.New("binary")
)

// Textless is ErrBinary or ErrTooLarge, with what is known of the file all the same.
type Textless struct {
	error
	Size int64
	// Binary is the start of the file, if that is no text.
	Binary []byte
}

func (t *Textless) Unwrap() error { return t.error }

// Read returns a file's masked text. It treats one past the limit as Saved does.
func Read(masker *mask.Masker, path string, open change.Opener, large func(io.Reader) error) (*Document, error) {
	saved, err := Saved(unlessBinary(path, open), large)
	if err != nil {
		return nil, err
	}
	return FromSaved(masker, path, saved)
}

// unlessBinary reads no further in a long file whose start is no text, such as a picture. Source code is judged whole.
func unlessBinary(path string, open change.Opener) change.Opener {
	return func(consume change.Consumer) error {
		return open(func(size int64, content io.Reader) error {
			if size <= rule.MaxBinary || size > MaxBytes {
				return consume(size, content)
			}
			start := make([]byte, rule.MaxBinary)
			if _, err := io.ReadFull(content, start); err != nil {
				return err
			}
			if text := textfile.Decode(start); syntax.Detect(path, text) == "" && classify.IsBinary(text, false) {
				return &Textless{ErrBinary, size, start}
			}
			return consume(size, io.MultiReader(bytes.NewReader(start), content))
		})
	}
}

// FromSaved is New for content as it was saved, which may turn out to be binary.
func FromSaved(masker *mask.Masker, path string, saved []byte) (*Document, error) {
	text := textfile.Decode(saved)
	if classify.IsBinary(text, syntax.Detect(path, text) != "") {
		start := saved
		if len(saved) > rule.MaxBinary {
			start = bytes.Clone(saved[:rule.MaxBinary]) // so that the rest can be freed
		}
		return nil, &Textless{ErrBinary, int64(len(saved)), start}
	}
	return New(masker, path, text), nil
}

// Text returns a file's decoded, unmasked text. It treats one past the limit as Saved does.
func Text(open change.Opener, large func(io.Reader) error) ([]byte, error) {
	saved, err := Saved(open, large)
	return textfile.Decode(saved), err
}

// Saved returns a file's bytes. For one past the limit it returns ErrTooLarge, after giving
// the content to large if that is set. If large finds that it is binary, the error is ErrBinary.
func Saved(open change.Opener, large func(io.Reader) error) (saved []byte, err error) {
	err = open(func(size int64, content io.Reader) (err error) {
		switch {
		case size < 0:
			saved, err = io.ReadAll(io.LimitReader(content, MaxBytes+1))
		case size <= MaxBytes:
			saved = make([]byte, size)
			_, err = io.ReadFull(content, saved)
		default:
			saved, err = io.ReadAll(io.LimitReader(content, rule.MaxBinary))
		}
		if size = max(size, int64(len(saved))); err != nil || size <= MaxBytes {
			return err
		}
		if large != nil {
			err = large(io.MultiReader(bytes.NewReader(saved), content))
		}
		if errors.Is(err, ErrBinary) {
			return &Textless{ErrBinary, size, saved}
		}
		return cmp.Or[error](err, &Textless{error: ErrTooLarge, Size: size})
	})
	if err != nil {
		return nil, err
	}
	return saved, nil
}

// Windows masks a large file piece by piece. Each piece reaches into its neighbours far enough
// for any secret, and keeps only those that start in its own part.
func Windows(ctx context.Context, masker *mask.Masker, path string, content io.Reader, visit func(*Document)) error {
	content = textfile.NewReader(content)
	buffer := make([]byte, windowBytes)
	var start position
	for held, own := 0, 0; ctx.Err() == nil; {
		count, err := io.ReadFull(content, buffer[held:])
		isLast := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isLast {
			return err
		}
		window := textfile.UnixLines(buffer[:held+count])
		if held == 0 && classify.IsBinary(window, false) {
			return ErrBinary
		}
		end := len(window)
		if !isLast {
			end -= rule.MaxSecretReach
		}
		piece := New(masker, path, window)
		piece.start = start
		piece.keepSecrets(source.Span{Start: own, End: end})
		if visit(piece); isLast {
			return nil
		}
		cut := end - rule.MaxSecretReach
		start = start.after(window[:cut])
		held, own = copy(buffer, window[cut:]), end-cut
	}
	return ctx.Err()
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

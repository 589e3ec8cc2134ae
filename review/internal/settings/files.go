package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/internal/document"
)

func readConfig(schema config.Schema, named string, side change.Side) (*config.Config, error) {
	if named != "" {
		saved, err := os.ReadFile(named)
		if err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
		return schema.Parse(named, saved)
	}
	for _, name := range config.Names {
		if text, err := readSmall(side, name); err != nil {
			return nil, err
		} else if text != nil {
			return schema.Parse(name, text)
		}
	}
	return schema.Defaults(), nil
}

func readOrigins(side change.Side) (classify.Origins, error) {
	attributes, err := readSmall(side, ".gitattributes")
	return classify.ParseAttributes(attributes), err
}

func readIgnored(side change.Side) (map[ignorefile.Entry]string, error) {
	text, err := readSmall(side, ignorefile.Name)
	if err != nil {
		return nil, err
	}
	entries, err := ignorefile.Parse(text)
	reasons := map[ignorefile.Entry]string{}
	for _, entry := range entries {
		reasons[ignorefile.Entry{Fingerprint: entry.Fingerprint, Path: entry.Path}] = entry.Reason
	}
	return reasons, err
}

// readSmall returns a file's unmasked text, or nil if there is no such file.
func readSmall(side change.Side, path string) ([]byte, error) {
	text, err := document.Text(change.OpenerOf(side, path), nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

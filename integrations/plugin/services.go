package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

const maxRedirects = 10

// services are what a plugin may ask of the host while it works on a file.
type services struct {
	ctx     context.Context
	granted []Permission
	tree    source.Tree
}

func (s services) handle(method string, params json.RawMessage) (any, error) {
	switch method {
	case "read_file":
		return s.readFile(params)
	case "fetch":
		return s.fetch(params)
	}
	return noRequests(method, params)
}

func (s services) require(needed Permission) error {
	if !slices.Contains(s.granted, needed) {
		return fmt.Errorf("the permission %q was not declared and granted", needed)
	}
	return nil
}

func (s services) readFile(params json.RawMessage) (any, error) {
	var wanted struct{ Path string }
	if err := json.Unmarshal(params, &wanted); err != nil {
		return nil, err
	}
	if err := s.require(ReadFiles); err != nil {
		return nil, err
	}
	if !fs.ValidPath(path.Clean(wanted.Path)) || strings.ContainsAny(wanted.Path, "\\\x00") {
		return nil, fmt.Errorf("%q is not a path from the root of the reviewed tree", wanted.Path)
	}
	if file := s.tree.File(wanted.Path); file != nil {
		return map[string]any{"text": string(file.Text)}, nil
	}
	return map[string]any{"text": nil}, nil
}

func (s services) fetch(params json.RawMessage) (any, error) {
	var wanted struct {
		URL, Method, Body string
		Headers           map[string]string
	}
	if err := json.Unmarshal(params, &wanted); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(s.ctx, wanted.Method, wanted.URL, strings.NewReader(wanted.Body))
	if err != nil {
		return nil, err
	}
	if err := s.require(toFetch(request.URL)); err != nil {
		return nil, err
	}
	for name, value := range wanted.Headers {
		request.Header.Set(name, value)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) >= maxRedirects {
			return http.ErrUseLastResponse
		}
		return s.require(toFetch(next.URL))
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMessageBytes+1))
	if len(body) > maxMessageBytes {
		return nil, fmt.Errorf("the response is larger than the limit of %d MB", maxMessageBytes>>20)
	}
	return map[string]any{"status": response.StatusCode, "body": string(body)}, err
}

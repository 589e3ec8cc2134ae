package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// roots are folders without links in their paths. Relative paths start at the first.
type roots []string

// clientRoots returns the folders that the client gave, or the question to put to it first.
//
//nolint:staticcheck // Roots are deprecated, but editors that start servers elsewhere still name their project so.
func clientRoots(request *mcp.CallToolRequest) (folders []string, question *mcp.CallToolResult) {
	const key = "roots"
	if can := request.ClientCapabilities(); can == nil || can.RootsV2 == nil {
		return nil, nil
	}
	answer, answered := request.Params.InputResponses[key].(*mcp.ListRootsResult)
	if !answered {
		return nil, &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{key: &mcp.ListRootsParams{}}}
	}
	for _, root := range answer.Roots {
		address, err := url.Parse(root.URI)
		if err != nil || address.Scheme != "file" {
			continue
		}
		folder := address.Path
		if withDrive := strings.TrimPrefix(folder, "/"); filepath.IsAbs(withDrive) {
			folder = withDrive
		}
		if _, err := os.Stat(folder); err == nil {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

func resolveRoots(folders []string) (resolved roots, err error) {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	for _, folder := range folders {
		if folder, err = filepath.Abs(folder); err == nil {
			folder, err = filepath.EvalSymlinks(folder)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use a root: %w", err)
		}
		resolved = append(resolved, folder)
	}
	return resolved, nil
}

func (r roots) contain(path string) bool {
	return slices.ContainsFunc(r, func(root string) bool {
		below, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(below)
	})
}

// resolve returns where a path really leads, if that is inside the roots. It need not exist.
func (r roots) resolve(from, given string) (string, error) {
	path := filepath.Clean(given)
	if !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	path, err := followLinks(path)
	if err != nil || !r.contain(path) {
		return "", fmt.Errorf("%s is outside the folders that this server may use: %s", given, strings.Join(r, ", "))
	}
	return path, nil
}

func followLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := followLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

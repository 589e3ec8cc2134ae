// Package syntax turns source text into one language-neutral model.
package syntax

import (
	"path"
	"strings"
)

// Language names a programming language. The zero value is "not source code".
type Language string

// The languages that can be parsed.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Go         Language = "go"
	Java       Language = "java"
)

var byExtension = map[string]Language{".py": Python, ".js": JavaScript, ".ts": TypeScript, ".tsx": TSX, ".go": Go, ".java": Java}

// Detect recognises a file's language.
func Detect(filePath string, _ []byte) Language {
	return byExtension[strings.ToLower(path.Ext(filePath))]
}

package program

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
)

// Resource returns the text of a file on a module's class path, or "".
func (p *Program) Resource(from *ir.Module, name string) string {
	if found := modules.JavaResource(p.Tree, from.Path, name); found != "" {
		if file := p.Tree.File(found); file != nil {
			return file.String()
		}
	}
	return ""
}

// Property returns the value of a key in a properties file on the class path.
func (p *Program) Property(from *ir.Module, resource, key string) (value string, found bool) {
	for line := range strings.Lines(p.Resource(from, resource)) {
		if at := strings.IndexAny(line, "=:"); at > 0 && strings.TrimSpace(line[:at]) == key {
			return strings.TrimSpace(line[at+1:]), true
		}
	}
	return "", false
}

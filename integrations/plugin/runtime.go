package plugin

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/plugin/sandbox"
)

// runtime is a plugin's interpreter, as found when the plugin was installed. It is empty for a program.
type runtime struct {
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
}

// interpreter is what is known of a common one.
type interpreter struct {
	extensions, programs []string
	// locate prints the real program, which a version manager's script on PATH hides.
	locate []string
	flags  []string
}

func interpreters() map[string]interpreter {
	return map[string]interpreter{
		"python3": {
			extensions: []string{".py"}, programs: []string{"python3", "python"},
			locate: []string{"-I", "-c", "import sys; print(sys.executable)"},
			// Without site-packages, a plugin sees the same libraries on every machine.
			flags: []string{"-S", "-B", "-X", "utf8"},
		},
		"node": {
			extensions: []string{".js", ".mjs", ".cjs", ".ts", ".mts"}, programs: []string{"node"},
			locate: []string{"-p", "process.execPath"},
			flags:  []string{"--no-warnings"},
		},
	}
}

func findRuntime(ctx context.Context, m Metadata) (found runtime, err error) {
	found.Name = m.Interpreter
	for name, known := range interpreters() {
		if slices.Contains(known.extensions, strings.ToLower(filepath.Ext(m.EntryPoint))) {
			found.Name = cmp.Or(found.Name, name)
		}
	}
	if found.Name == "" {
		return found, nil
	}
	known := interpreters()[found.Name]
	for _, program := range append(known.programs, found.Name) {
		if found.Path, err = exec.LookPath(program); err == nil {
			break
		}
	}
	if err == nil && known.locate != nil {
		var printed []byte
		printed, err = exec.CommandContext(ctx, found.Path, known.locate...).Output()
		found.Path = strings.TrimSpace(string(printed))
	}
	if err == nil && found.Name == "node" && strings.HasSuffix(m.EntryPoint, "ts") &&
		exec.CommandContext(ctx, found.Path, "-e", "process.exit(process.features.typescript ? 0 : 1)").Run() != nil {
		err = fmt.Errorf("%s does not run TypeScript, as Node.js 22.18 and later do", found.Path)
	}
	if err == nil {
		found.Path, err = filepath.EvalSymlinks(found.Path)
	}
	if err != nil {
		return found, fmt.Errorf("cannot use the interpreter %s: %w", found.Name, err)
	}
	return found, nil
}

func (p Plugin) program() (sandbox.Program, error) {
	program := sandbox.Program{
		Args: []string{filepath.Join(p.dir, p.EntryPoint)}, Dir: p.dir, Readable: []string{p.dir}, Trusted: p.Trusted,
		Env: []string{"LANG=C.UTF-8", "PYTHONPATH=" + filepath.Join(p.dir, "vendor"), "OPENSSL_CONF=" + os.DevNull},
	}
	if p.Runtime.Path == "" {
		return program, nil
	}
	if _, err := os.Stat(p.Runtime.Path); err != nil {
		return program, fmt.Errorf("its interpreter is gone (%w); `vetdiff plugin update %s` finds it again",
			err, p.Name)
	}
	prefix := filepath.Dir(filepath.Dir(p.Runtime.Path))
	program.Args = slices.Concat([]string{p.Runtime.Path}, interpreters()[p.Runtime.Name].flags, program.Args)
	name := p.Runtime.Name
	program.Readable = append(program.Readable, p.Runtime.Path)
	for _, libraries := range []string{"lib", "lib64", "share/" + name, "share/" + name + "js", "share/" + name + "5"} {
		program.Readable = append(program.Readable, filepath.Join(prefix, libraries))
	}
	return program, nil
}

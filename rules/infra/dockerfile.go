package infra

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

func inspectDockerfile(s *subject) (err error) {
	stages := data.Dockerfile(s.file)
	inEnvironment := map[string]bool{}
	for _, instruction := range stages.All("*") {
		switch instruction.Key {
		case "RUN":
			err = cmp.Or(err, s.inspectScript(asScript(instruction), true))
		case "ENV", "ARG":
			for name, value := range assignments(instruction) {
				s.inspectVariable(name, value, instruction.Entry())
				inEnvironment[name] = inEnvironment[name] || instruction.Key == "ENV" && value != ""
			}
		case "ADD", "COPY":
			s.inspectCopy(instruction)
		}
	}
	final := finalImage(stages)
	s.inspectUser(final)
	for _, instruction := range final {
		s.inspectBakedSecret(instruction, inEnvironment)
	}
	return err
}

// asScript turns the options of RUN, the marks of its JSON form and a leading heredoc's opening into spaces.
func asScript(run *data.Node) *data.Node {
	script, rest := *run, run.Value
	for strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "<<") {
		rest = strings.TrimLeft(rest[strings.IndexAny(rest+" ", " \n"):], " \n")
	}
	if strings.HasPrefix(rest, `["`) {
		rest = strings.NewReplacer("[", " ", "]", " ", `"`, " ", ",", " ").Replace(rest)
	}
	script.Value, script.Span.Start = rest, run.Span.End-len(rest)
	return &script
}

// finalImage returns the instructions of the last stage, after those of the stages that it is built on.
func finalImage(stages *data.Node) []*data.Node {
	var used [][]*data.Node
	wanted := ""
	for i, stage := range slices.Backward(stages.Children) {
		from := slices.DeleteFunc(strings.Fields(stage.Text("FROM")), func(word string) bool {
			return strings.HasPrefix(word, "--")
		})
		if len(from) > 0 && (i == len(stages.Children)-1 || len(from) == 3 && strings.EqualFold(from[2], wanted)) {
			used, wanted = append(used, stage.Children), from[0]
		}
	}
	slices.Reverse(used)
	return slices.Concat(used...)
}

// assignments yields the variables of ENV or ARG.
func assignments(instruction *data.Node) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		fields := strings.Fields(instruction.Value)
		if len(fields) > 1 && instruction.Key == "ENV" && !strings.Contains(fields[0], "=") {
			fields = []string{fields[0] + "=" + fields[1]}
		}
		for _, field := range fields {
			name, value, isSet := strings.Cut(field, "=")
			if (isSet || instruction.Key == "ARG") && !yield(name, strings.Trim(value, `"'`)) {
				return
			}
		}
	}
}

func lastUser(instructions []*data.Node) *data.Node {
	return (&data.Node{Kind: data.Map, Children: instructions}).At("USER")
}

func isRoot(user *data.Node) bool {
	name := unquoted(user.Value[:strings.IndexAny(user.Value+" ", ": ")])
	return name == "root" || name == "0"
}

func (s *subject) inspectUser(final []*data.Node) {
	if user := lastUser(final); user != nil && isRoot(user) {
		s.warn(&rootUser, user, "the image's containers run as root")
	} else if before := s.before(); user == nil && before != nil && len(final) > 0 {
		// A new base image may set a user itself.
		old := finalImage(data.Dockerfile(before))
		imageOf := func(from *data.Node) string { return from.Value[:strings.IndexAny(from.Value+" ", ":@ ")] }
		if was := lastUser(old); was != nil && !isRoot(was) && imageOf(old[0]) == imageOf(final[0]) &&
			!substring.AnyIn(final[0].Value, "nonroot", "rootless", "unprivileged") &&
			!substring.AnyIn(s.file.String(), "gosu", "su-exec", "setpriv") {
			s.warn(&rootUser, final[0], "the image no longer switches to the user "+was.Value)
		}
	}
}

func (s *subject) inspectCopy(instruction *data.Node) {
	for word := range strings.FieldsSeq(instruction.Value) {
		if mode, found := strings.CutPrefix(word, "--chmod="); found && letsAllWrite(mode) {
			s.warn(&worldWritable, instruction, "every user may write to what is copied here")
		} else if isPlainHTTP(word) && instruction.Key == "ADD" && !strings.Contains(instruction.Value, "--checksum=") {
			s.warn(&plainHTTPDownload, instruction, "this file is downloaded without TLS or a checksum")
		}
	}
}

// inspectBakedSecret leaves a secret's literal value to the secret scan. An argument that
// is copied into the environment is reported there.
func (s *subject) inspectBakedSecret(instruction *data.Node, inEnvironment map[string]bool) {
	report := func(name, message string) {
		s.add(&secretInImage, rule.Finding{Span: instruction.Entry(), Key: instruction.Key + name,
			Message: name + message})
	}
	switch instruction.Key {
	case "ARG", "ENV":
		for name, value := range assignments(instruction) {
			if !namesSecret(name) {
				continue
			} else if instruction.Key == "ENV" && strings.HasPrefix(value, "$") {
				report(name, " stays in the image's environment")
			} else if instruction.Key == "ARG" && value == "" && !inEnvironment[name] {
				report(name, " is recorded in the image's history")
			}
		}
	case "ADD", "COPY":
		paths := strings.FieldsFunc(instruction.Value, func(r rune) bool { return strings.ContainsRune(` [],"`, r) })
		for _, from := range paths[:max(len(paths)-1, 0)] {
			if isKeyFile(from) {
				report(from, " is copied into the image")
			}
		}
	}
}

func namesSecret(name string) bool {
	parts := words.Split(name)
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool {
		return oneOf(part, "public vite use has enable")
	}) {
		return false
	}
	last := parts[len(parts)-1]
	return oneOf(last, "password passwd passphrase secret token apikey") ||
		last == "key" && len(parts) > 1 && oneOf(parts[len(parts)-2],
			"secret private api access ssh deploy signing master")
}

func isKeyFile(from string) bool {
	return oneOf(path.Base(from), "id_rsa id_dsa id_ecdsa id_ed25519 .ssh .aws .netrc .git-credentials .pypirc") ||
		strings.HasSuffix(from, ".aws/credentials") || strings.HasSuffix(from, ".kube/config")
}

package infra

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

func inspectSpring(s *subject) error {
	if !substring.AnyIn(s.file.String(), "management", "h2") || strings.Contains(s.file.String(), "apiVersion") {
		if strings.HasSuffix(s.file.Path, "ml") {
			return inspectManifest(s)
		}
		return nil
	}
	// Maven fills in values such as @project.version@, which YAML would refuse.
	documents, err := data.Documents(source.NewFile(s.file.Path,
		bytes.ReplaceAll(s.file.Text, []byte("@"), []byte("x"))))
	for _, root := range documents {
		settings := map[string]*data.Node{}
		flatten(cmp.Or(root.At(data.Unsectioned), root), "", settings)
		if oneOf(cmp.Or(settings["spring.config.activate.on-profile"], settings["spring.profiles"]).Text(),
			"dev local test development") ||
			isAboutLoopback(settings["management.server.address"].Text()) ||
			settings["management.server.port"].Text() == "-1" {
			continue
		}
		s.inspectActuator(settings)
	}
	return err
}

// flatten spells nested keys with dots, as a .properties file does.
func flatten(node *data.Node, prefix string, into map[string]*data.Node) {
	for _, entry := range node.Entries() {
		into[prefix+strings.ToLower(entry.Key)] = entry
		flatten(entry, prefix+strings.ToLower(entry.Key)+".", into)
	}
}

func (s *subject) inspectActuator(settings map[string]*data.Node) {
	const exposure, dangerous = "management.endpoints.web.exposure.", "* heapdump env shutdown jolokia gateway restart"
	listed := func(key string) []string {
		return strings.FieldsFunc(strings.Join(settings[key].Texts(), ","), func(r rune) bool {
			return strings.ContainsRune(`, "'`, r)
		})
	}
	excluded := listed(exposure + "exclude")
	for _, name := range listed(exposure + "include") {
		isExcluded := slices.Contains(excluded, name) || slices.Contains(excluded, "*") ||
			name == "*" && (slices.Contains(excluded, "heapdump") && slices.Contains(excluded, "env") ||
				settings["management.endpoints.enabled-by-default"].IsFalse() ||
				settings["management.endpoints.access.default"].Text() == "none")
		if oneOf(name, dangerous) && !isExcluded {
			s.warn(&managementEndpoint, settings[exposure+"include"],
				"the actuator's endpoint "+name+" is served on the web")
			break
		}
	}
	if security := settings["management.security.enabled"]; security.IsFalse() {
		s.warn(&managementEndpoint, security, "the actuator's endpoints need no login")
	}
	if console := settings["spring.h2.console.settings.web-allow-others"]; console.IsTrue() {
		s.add(&managementEndpoint, rule.Finding{
			Span: console.Entry(), Message: "the database's console, which can run code, accepts other machines",
			Help: "remove the setting",
		})
	}
}

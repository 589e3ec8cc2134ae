package infra

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// withoutAuthentication holds the settings with which databases' images let anyone in, and the value that does it.
var withoutAuthentication = [][2]string{
	{"POSTGRES_HOST_AUTH_METHOD", "trust"},
	{"MYSQL_ALLOW_EMPTY_PASSWORD", "yes true 1"},
	{"MARIADB_ALLOW_EMPTY_ROOT_PASSWORD", "yes true 1"},
	{"MARIADB_ALLOW_EMPTY_PASSWORD", "yes true 1"},
	{"ALLOW_EMPTY_PASSWORD", "yes true 1"},
	{"ALLOW_NONE_AUTHENTICATION", "yes true 1"},
	{"ALLOW_ANONYMOUS_LOGIN", "yes true 1"},
	{"NEO4J_AUTH", "none"},
	{"ARANGO_NO_AUTH", "1"},
	{"DISABLE_SECURITY_PLUGIN", "true"},
	{"plugins.security.disabled", "true"},
	{"xpack.security.enabled", "false"},
	{"CLICKHOUSE_SKIP_USER_SETUP", "1"},
}

func (s *subject) inspectCompose(root *data.Node) {
	// The first version of the format has its services at the top.
	for _, service := range cmp.Or(root.At("services"), root).Entries() {
		if service.At("privileged").IsTrue() {
			s.warn(&privileged, service.At("privileged"), "this container has full access to its host")
		}
		for _, key := range []string{"pid", "ipc", "network_mode", "userns_mode", "cgroup"} {
			if service.Text(key) == "host" {
				s.warn(&hostNamespace, service.At(key),
					"this shares the host's "+strings.TrimSuffix(key, "_mode")+" namespace")
			}
		}
		s.inspectCapabilities(service.All("cap_add"))
		for _, option := range service.All("security_opt") {
			text := strings.ReplaceAll(option.Text(), "=", ":")
			if strings.HasSuffix(text, ":unconfined") || text == "label:disable" {
				s.warn(&unconfined, option, "this switches one of the container's protections off")
			} else if text == "no-new-privileges:false" {
				s.warn(&privilegeEscalation, option, "a process in this container may gain privileges")
			}
		}
		for _, volume := range service.All("volumes") {
			if from, _, isMapped := strings.Cut(volume.Text(), ":"); isMapped {
				s.inspectMount(volume, from)
			} else if from := volume.At("source"); from != nil {
				s.inspectMount(from, from.Value)
			}
		}
		s.inspectDatastore(service)
	}
	for _, device := range root.All("volumes", "*", "driver_opts", "device") {
		s.inspectMount(device, device.Value)
	}
}

func (s *subject) inspectDatastore(service *data.Node) {
	at := slices.IndexFunc(service.All("ports"), isPublished)
	if at < 0 {
		return
	}
	isOpen := substring.AnyIn(strings.Join(service.Texts("command"), " "),
		"--protected-mode no", "--noauth", "--skip-grant-tables", "start-single-node --insecure")
	for _, variable := range append(service.At("environment").Entries(), service.All("environment")...) {
		name, value := variable.Key, variable.Text()
		if name == "" {
			name, value, _ = strings.Cut(value, "=")
		}
		isOpen = isOpen || slices.ContainsFunc(withoutAuthentication, func(row [2]string) bool {
			return row[0] == name && oneOf(value, row[1])
		})
	}
	if isOpen && !strings.Contains(strings.Join(service.Texts("command"), " "), "--requirepass") {
		s.warn(&exposedDatastore, service.All("ports")[at],
			"anyone who reaches the host can use this database without a password")
	}
}

// isPublished reports whether a port listens on all of the host's interfaces.
func isPublished(port *data.Node) bool {
	if port.Is(data.Map) {
		return port.At("host_ip") == nil || oneOf(port.Text("host_ip"), "0.0.0.0 ::")
	}
	first, _, _ := strings.Cut(port.Value, ":")
	return first == "0.0.0.0" || !strings.ContainsAny(first, ".[$")
}

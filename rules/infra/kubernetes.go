package infra

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

const escapingCapabilities = "ALL * SYS_ADMIN SYS_MODULE SYS_PTRACE SYS_RAWIO DAC_READ_SEARCH"

func (s *subject) inspectObject(object *data.Node) {
	kind, before := object.Text("kind"), len(s.found)
	switch {
	case strings.HasSuffix(kind, "List"):
		for _, item := range object.All("items") {
			s.inspectObject(item)
		}
	case kind == "Role" || kind == "ClusterRole":
		s.inspectRules(object.All("rules"))
	case kind == "RoleBinding" || kind == "ClusterRoleBinding":
		s.inspectBinding(object.At("roleRef", "name"), object.All("subjects", "name"))
	case kind == "CustomResourceDefinition" ||
		substring.AnyIn(object.Text("apiVersion"), "kyverno.io", "gatekeeper.sh"):
		// These describe or forbid what others set.
	default:
		s.inspectPods(object)
	}
	// checkov takes its skips from annotations here.
	for _, annotation := range object.At("metadata", "annotations").Entries() {
		id, reason, _ := strings.Cut(annotation.Value, "=")
		for i := before; i < len(s.found) && strings.HasPrefix(annotation.Key, "checkov.io/skip"); i++ {
			if oneOf(id, s.found[i].others) {
				s.found[i].Dismissal = strings.TrimSpace("allowed by checkov.io/skip " + reason)
			}
		}
	}
}

// inspectPods looks at any depth, since workloads, custom resources and charts' values all hold parts of a pod.
// Terraform writes the same keys with underscores.
func (s *subject) inspectPods(root *data.Node) {
	for node := range root.Walk() {
		switch key := strings.ToLower(strings.ReplaceAll(node.Key, "_", "")); key {
		case "privileged", "hostprocess", "allowprivilegedcontainer":
			if node.IsTrue() {
				s.warn(&privileged, node, "this container has full access to its host")
			}
		case "hostpid", "hostipc", "hostnetwork":
			if node.IsTrue() {
				s.warn(&hostNamespace, node, "this shares the host's "+strings.TrimPrefix(key, "host")+" namespace")
			}
		case "allowprivilegeescalation":
			if node.IsTrue() {
				s.warn(&privilegeEscalation, node, "a process in this container may gain privileges")
			}
		case "hostpath":
			at := cmp.Or(node.At("path"), node)
			s.inspectMount(at, at.Text())
		case "capabilities", "allowedcapabilities", "defaultaddcapabilities":
			s.inspectCapabilities(append(node.All("add"), node.Items()...))
		case "seccompprofile", "apparmorprofile", "procmount", "allowedprocmounttypes":
			if value := firstOf(append(node.All("type"), node.Items()...), "Unconfined Unmasked"); value != nil {
				s.warn(&unconfined, value, "this switches the container's "+node.Key+" protection off")
			}
		default:
			if strings.EqualFold(node.Value, "unconfined") && strings.Contains(key, ".kubernetes.io/") {
				s.warn(&unconfined, node, "this switches the container's profile off")
			}
		}
	}
}

func (s *subject) inspectCapabilities(added []*data.Node) {
	for _, each := range added {
		if name := strings.TrimPrefix(strings.ToUpper(each.Text()), "CAP_"); oneOf(name, escapingCapabilities) {
			s.add(&capability, rule.Finding{Span: each.Span, Key: name,
				Message: "the capability " + name + " leads out of the container"})
		}
	}
}

func (s *subject) inspectMount(at *data.Node, from string) {
	const sockets = "docker.sock containerd.sock crio.sock podman.sock dockershim.sock cri-dockerd.sock docker_engine"
	const systemFolders = "/ /etc /proc /sys /dev /boot /root /home /var /run /var/run /var/lib /usr /bin /sbin /lib " +
		"/var/lib/docker /var/lib/kubelet /var/lib/containerd /etc/kubernetes /etc/kubernetes/pki /etc/shadow " +
		"/etc/ssh /root/.ssh"
	switch from = path.Clean(from); {
	case oneOf(path.Base(from), sockets):
		s.add(&runtimeSocket, rule.Finding{Span: at.Entry(), Key: from,
			Message: "through " + from + " this container controls its host"})
	case oneOf(from, systemFolders):
		s.add(&hostPath, rule.Finding{Span: at.Entry(), Key: from,
			Message: "the host's " + from + " is mounted into this container"})
	}
}

func (s *subject) inspectRules(rules []*data.Node) {
	const powerful = "* secrets pods pods/exec deployments daemonsets nodes serviceaccounts roles rolebindings " +
		"clusterroles clusterrolebindings"
	for _, each := range rules {
		groups, verbs := append(each.Texts("apiGroups"), each.Texts("api_groups")...), each.All("verbs")
		isBuiltIn := slices.ContainsFunc(groups, func(group string) bool {
			return !strings.Contains(group, ".") || group == "rbac.authorization.k8s.io"
		})
		if each.At("resourceNames") != nil || each.At("resource_names") != nil || !isBuiltIn {
			continue
		}
		everything := firstOf(each.All("resources"), "*")
		if verb := firstOf(verbs, "escalate bind impersonate"); verb != nil {
			s.add(&rbacWildcard, rule.Finding{Span: verb.Span,
				Message: "with " + verb.Value + ", this role can gain any other right"})
		} else if verb := firstOf(verbs, "*"); verb != nil &&
			(firstOf(each.All("resources"), powerful) != nil || slices.Contains(groups, "*")) {
			s.add(&rbacWildcard, rule.Finding{
				Span: verb.Span, Key: fmt.Sprint(groups, each.Texts("resources")),
				Message: "this role may do anything with " + strings.Join(each.Texts("resources"), ", "),
			})
		} else if everything != nil && (slices.Contains(groups, "*") || slices.Contains(groups, "")) {
			s.add(&rbacWildcard, rule.Finding{
				Span: everything.Span, Key: fmt.Sprint(groups, each.Texts("verbs")),
				Message: "this role covers every resource, secrets included",
			})
		}
	}
}

func (s *subject) inspectBinding(role *data.Node, subjects []*data.Node) {
	// Kubernetes itself shows these roles' few addresses to everyone.
	const publicRoles = "system:public-info-viewer system:discovery system:service-account-issuer-discovery"
	if anyone := firstOf(subjects, "system:anonymous system:unauthenticated"); anyone != nil &&
		!oneOf(role.Text(), publicRoles) {
		s.warn(&clusterAdmin, anyone, "this grants a role to callers without any credentials")
	} else if role.Text() == "cluster-admin" {
		s.warn(&clusterAdmin, role, "this grants every right in the cluster")
	}
}

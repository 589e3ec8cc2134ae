package infra

import (
	"cmp"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/data/hclfile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// resource is the body of a resource, a data source or a call of a well-known module. Its Key is its name.
type resource struct {
	*data.Node
	kind   string
	isData bool
}

func terraformFiles(tree source.Tree, dir string) (paths []string) {
	for _, entry := range tree.List(dir) {
		if !entry.IsDir && kindOf(entry.Name) == terraform {
			paths = append(paths, path.Join(dir, entry.Name))
		}
	}
	return paths
}

func definesValues(file *source.File) bool {
	return file != nil && (strings.HasSuffix(file.Path, "vars") || file.HasWord("variable") || file.HasWord("locals"))
}

type moduleKey string

// resourcesIn reads a file, which may be nil, with the values that its folder defines.
func resourcesIn(tree source.Tree, file *source.File) (resources []resource, err error) {
	if file == nil || !substring.AnyIn(file.String(), "resource ", `resource"`, "_iam_policy",
		"terraform-aws-modules/") {
		return nil, nil
	}
	dir := path.Dir(file.Path)
	module := source.Remember(tree.Memo(), moduleKey(dir), func() *hclfile.Module {
		return hclfile.NewModule(func() (files []*source.File) {
			for _, sibling := range terraformFiles(tree, dir) {
				if file := tree.File(sibling); definesValues(file) {
					files = append(files, file)
				}
			}
			return files
		})
	})
	root, err := module.Read(file, "resource", "data", "module")
	for _, block := range root.Entries() {
		for _, labelled := range block.Entries() {
			if block.Key == "module" && strings.Contains(labelled.Text("source"), "terraform-aws-modules/") {
				resources = append(resources, resource{Node: labelled, kind: "module"})
			} else if block.Key != "module" && len(labelled.Children) == 1 {
				resources = append(resources, resource{labelled.Children[0], labelled.Key, block.Key == "data"})
			}
		}
	}
	return resources, err
}

func (r resource) is(patterns string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matches, _ := path.Match(pattern, r.kind); matches {
			return true
		}
	}
	return false
}

func inspectTerraform(s *subject) error {
	resources, err := resourcesIn(s.tree, s.file)
	for _, r := range resources {
		s.inspectGrants(r)
		s.inspectPolicies(r)
		if r.isData {
			continue
		}
		s.inspectValues(r)
		s.inspectFirewall(r)
		s.inspectCloudSpecials(r)
	}
	if len(resources) > 0 {
		s.inspectRemovals(resources)
	} else if err == nil && definesValues(s.file) {
		// The module's resources would otherwise pass, with these values unknown.
		return hclfile.CheckLimits(s.file)
	}
	return err
}

// inspectValues gives one finding for each row, however many of its attributes are wrong.
func (s *subject) inspectValues(r resource) {
	for _, row := range dangerousValues {
		if !r.is(row.resources) {
			continue
		}
		entry, value := row.find(r)
		if value == nil {
			continue
		}
		found := rule.Finding{
			Span: entry.Entry(), Key: r.kind + entry.Key + value.Value,
			Message: fmt.Sprintf("%s is %s: %s", entry.Key, value.Value, consequenceOf(row.check)),
		}
		if row.instead != "" {
			found.Help = "set " + entry.Key + " to " + row.instead
		}
		if oneOf(value.Value, "public-read-write publicReadWrite") {
			found.Severity = report.Error
		}
		s.add(row.check, found)
	}
}

func (row dangerousValue) find(r resource) (entry, value *data.Node) {
	for attribute := range strings.FieldsSeq(row.attributes) {
		keys := strings.Split(attribute, ".")
		last := keys[len(keys)-1]
		for _, holder := range r.All(keys[:len(keys)-1]...) {
			isMoot := func(moot [3]string) bool { return moot[0] == last && oneOf(holder.Text(moot[1]), moot[2]) }
			if value := firstOf(holder.At(last).Items(), row.values); value != nil &&
				!slices.ContainsFunc(moots, isMoot) {
				return holder.At(last), value
			}
		}
	}
	return nil, nil
}

func consequenceOf(c *check) string {
	return map[*check]string{
		&publicStorage:     "this storage is open to everyone",
		&publicDatabase:    "this can be reached from the internet",
		&adminPolicy:       "this allows every action on every resource",
		&encryptionOff:     "the data is stored in the clear",
		&tlsOff:            "connections can do without sound TLS",
		&imdsV1:            "the machine's credentials can be fetched without a session token",
		&openCluster:       "the cluster's API is not protected as it should be",
		&protectionRemoved: "nothing keeps this bucket from being made public",
	}[c]
}

// inspectCloudSpecials holds the checks that need two attributes at once, or another kind of file's checks.
func (s *subject) inspectCloudSpecials(r resource) {
	switch {
	case r.is("kubernetes_*role kubernetes_*role_v1"):
		s.inspectRules(r.All("rule"))
	case r.is("kubernetes_*role_binding*"):
		s.inspectBinding(r.At("role_ref", "name"), r.All("subject", "name"))
	case r.is("kubernetes_* docker_container"):
		s.inspectPods(r.Node)
	case r.is("aws_ecs_task_definition aws_batch_job_definition"):
		s.inspectPods(s.document(cmp.Or(r.At("container_definitions"), r.At("container_properties"))))
	case r.is("aws_eks_cluster"):
		if public := r.At("vpc_config", "endpoint_public_access"); public.IsTrue() &&
			r.At("vpc_config", "public_access_cidrs") == nil {
			s.warn(&openCluster, public, "the cluster's API is opened to every address")
		}
	case r.is("azurerm_role_assignment"):
		if role, scope := r.At("role_definition_name"), r.At("scope"); role.Text() == "Owner" && scope != nil &&
			substring.AnyIn(s.file.Source(scope.Span), "azurerm_subscription.", "azurerm_management_group.") {
			s.warn(&adminPolicy, role, "this allows every action on every resource")
		}
	case r.is("azurerm_*_firewall_rule"):
		// From 0.0.0.0 to itself is Azure's way to say "Azure's services", which includes other customers'.
		start, end := cmp.Or(r.At("start_ip_address"), r.At("start_ip")), cmp.Or(r.At("end_ip_address"), r.At("end_ip"))
		if isVast(start.Text(), end.Text()) {
			s.warn(&publicDatabase, start, "this rule opens the database to the internet")
		}
	case r.is("aws_*_parameter_group azurerm_*_configuration"):
		for _, each := range append(r.All("parameter"), r.Node) {
			if oneOf(each.Text("name"), "rds.force_ssl require_ssl require_secure_transport tls") &&
				oneOf(each.Text("value"), "0 false off disabled") {
				s.warn(&tlsOff, each.At("value"), "the database accepts connections without TLS")
			}
		}
	}
}

// isVast reports whether a range of IPv4 addresses holds more than any one organisation has.
func isVast(first, last string) bool {
	from, fromErr := netip.ParseAddr(first)
	to, toErr := netip.ParseAddr(last)
	return fromErr == nil && toErr == nil && from.AsSlice()[0] < to.AsSlice()[0]
}

// document returns what an attribute holds as an object or as JSON text. All of the latter stands on the attribute.
func (s *subject) document(value *data.Node) *data.Node {
	if value == nil || value.Is(data.Map) || value.Is(data.List) {
		return value
	}
	root, _ := data.JSON(source.NewFile("", []byte(value.Value))) // Text that is no JSON is unknown.
	for node := range root.Walk() {
		node.Span, node.KeyStart = value.Entry(), value.KeyStart
		if strings.Contains(node.Value, hclfile.Placeholder) {
			node.Kind = data.Unknown
		}
	}
	return root
}

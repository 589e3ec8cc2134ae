package infra

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// statement is one that allows something in an AWS policy, whether that is JSON or an aws_iam_policy_document.
type statement struct {
	actions, resources, principals, federated []*data.Node
	// conditions holds each condition's key with its values. An unknown key is empty.
	conditions map[string][]*data.Node
}

func (s *subject) statementsOf(r resource) (statements []statement) {
	if r.kind == "aws_iam_policy_document" {
		for _, body := range r.All("statement") {
			if body.At("effect") == nil || body.Text("effect") == "Allow" {
				statements = append(statements, blockStatement(body))
			}
		}
	}
	for _, attribute := range append(r.All("inline_policy", "policy"), r.Entries()...) {
		if !substring.AnyIn(attribute.Key, "policy", "policies") {
			continue
		}
		for _, body := range s.document(attribute).All("Statement") {
			if body.Text("Effect") != "Allow" {
				continue
			}
			each := statement{
				actions: body.All("Action"), resources: body.All("Resource"),
				federated:  body.All("Principal", "Federated"),
				principals: append(body.All("Principal"), body.All("Principal", "AWS")...),
				conditions: map[string][]*data.Node{},
			}
			for _, operator := range body.All("Condition", "*") {
				for _, test := range operator.Entries() {
					each.conditions[test.Key] = append(each.conditions[test.Key], test.Items()...)
				}
				if operator.Is(data.Unknown) {
					each.conditions[""] = nil
				}
			}
			if body.At("Condition").Is(data.Unknown) {
				each.conditions[""] = nil
			}
			statements = append(statements, each)
		}
	}
	return statements
}

func blockStatement(body *data.Node) statement {
	each := statement{actions: body.All("actions"), resources: body.All("resources"),
		conditions: map[string][]*data.Node{}}
	for _, principals := range body.All("principals") {
		if oneOf(principals.Text("type"), "* AWS") {
			each.principals = append(each.principals, principals.All("identifiers")...)
		} else if principals.Text("type") == "Federated" {
			each.federated = append(each.federated, principals.All("identifiers")...)
		}
	}
	for _, condition := range body.All("condition") {
		key := cmp.Or(condition.At("variable"), condition).Value
		each.conditions[key] = append(each.conditions[key], condition.All("values")...)
	}
	return each
}

func (s *subject) inspectPolicies(r resource) {
	// A boundary or an organisation's policy only sets limits, and an endpoint's is open by default.
	if !r.is("aws_* module") || r.is("aws_organizations_policy aws_vpc_endpoint*") ||
		substring.AnyIn(strings.ToLower(r.Key), "boundary", "endpoint", "scp") && !r.is("aws_s3_*") {
		return
	}
	if principal := r.At("principal"); r.is("aws_lambda_permission aws_lambda_layer_version_permission") &&
		principal.Text() == "*" &&
		cmp.Or(r.At("source_arn"), r.At("source_account"), r.At("principal_org_id"), r.At("organization_id"),
			r.At("function_url_auth_type")) == nil {
		s.warn(&anyPrincipal, principal, "any AWS account may use this")
	}
	for _, each := range s.statementsOf(r) {
		s.inspectFederation(each)
		if slices.ContainsFunc(slices.Collect(maps.Keys(each.conditions)), limitsCaller) {
			continue
		}
		actions := (&data.Node{Kind: data.List, Children: each.actions}).Texts()
		if anyone := firstOf(each.principals, "* arn:aws:iam::*:root"); anyone != nil {
			found := rule.Finding{
				Span: anyone.Entry(), Key: strings.Join(actions, ",") + "*",
				Message: "anyone is allowed " + cmp.Or(strings.Join(actions[:min(len(actions), 3)], ", "), "in"),
			}
			if slices.ContainsFunc(actions, writes) {
				found.Severity = report.Error
			}
			s.add(&anyPrincipal, found)
		} else if all := firstOf(each.actions, "* *:*"); all != nil && firstOf(each.resources, "*") != nil &&
			len(each.principals) == 0 {
			s.add(&adminPolicy, rule.Finding{Span: all.Entry(), Key: "*",
				Message: "this allows every action on every resource"})
		}
	}
}

// limitsCaller is false for the conditions that any caller can meet by asking differently.
func limitsCaller(key string) bool {
	return !oneOf(key, "aws:SecureTransport aws:UserAgent s3:TlsVersion") && !strings.HasPrefix(key, "s3:x-amz-")
}

func writes(action string) bool {
	verb := strings.ToLower(action[strings.IndexByte(action, ':')+1:])
	return verb == "*" || verb == "assumerole" ||
		slices.ContainsFunc(strings.Fields("put delete create update set send publish upload"),
			func(start string) bool { return strings.HasPrefix(verb, start) })
}

// publicIssuers sign tokens for all their customers. The last is how a reference to one is usually named.
var publicIssuers = []string{"token.actions.githubusercontent.com", "gitlab.com", "app.terraform.io",
	"openid_connect_provider.github"}

func (s *subject) inspectFederation(each statement) {
	at := slices.IndexFunc(each.federated, func(provider *data.Node) bool {
		return substring.AnyIn(provider.Value, publicIssuers...) ||
			provider.Value == "" && substring.AnyIn(s.file.Source(provider.Span), publicIssuers...)
	})
	if at < 0 {
		return
	}
	for key, values := range each.conditions {
		// Any claim but the audience can name the repository, and what is unknown may.
		if !strings.HasSuffix(key, ":aud") && !strings.HasSuffix(key, ":iss") &&
			!slices.ContainsFunc(values, matchesAnyOwner) {
			return
		}
	}
	s.add(&oidcTrust, rule.Finding{Span: each.federated[at].Entry(), Key: "Federated",
		Message: "anyone's pipeline on that forge can take on this role"})
}

// matchesAnyOwner reports whether a subject such as "repo:OWNER/NAME:ref:..." has a wildcard in its owner.
func matchesAnyOwner(subject *data.Node) bool {
	if rest, found := strings.CutPrefix(subject.Text(), "repo:"); found {
		owner, _, _ := strings.Cut(rest, "/")
		return strings.Contains(owner, "*")
	}
	return strings.HasPrefix(subject.Text(), "*") || strings.HasPrefix(subject.Text(), "project_path:*")
}

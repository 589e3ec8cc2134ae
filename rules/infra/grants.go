package infra

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// inspectGrants judges access that is given by naming a group: Google's IAM and ACLs, and S3's grants.
func (s *subject) inspectGrants(r resource) {
	const everyone = "allUsers allAuthenticatedUsers"
	switch {
	case r.is("google_iam_workload_identity_pool_provider") && !r.isData:
		if issuer := r.At("oidc", "issuer_uri"); substring.AnyIn(issuer.Text(), publicIssuers...) &&
			r.At("attribute_condition") == nil {
			s.warn(&oidcTrust, issuer, "this pool accepts anyone's pipeline on that forge")
		}
	case r.is("azure*_federated_identity_credential") && matchesAnyOwner(r.At("subject")):
		s.warn(&oidcTrust, r.At("subject"), "this subject fits anyone's pipeline on that forge")
	case r.is("google_*"):
		for _, grant := range slices.Concat(r.All("binding"), r.All("access"), r.Items()) {
			members := slices.Concat(grant.All("member"), grant.All("members"), grant.All("entity"),
				grant.All("special_group"), grant.All("iam_member"))
			if member := firstOf(members, everyone); member != nil && grant.At("condition") == nil {
				s.reportGrant(r, member, grant.Text("role"))
			}
		}
		for _, grant := range r.All("role_entity") {
			if role, entity, _ := strings.Cut(grant.Text(), ":"); oneOf(entity, everyone) {
				s.reportGrant(r, grant, role)
			}
		}
	case r.is("aws_s3_* module"):
		for _, grant := range append(r.All("grant"), r.All("access_control_policy", "grant")...) {
			group := cmp.Or(grant.At("uri"), grant.At("grantee", "uri"))
			if substring.AnyIn(group.Text(), "/global/AllUsers", "/global/AuthenticatedUsers") {
				s.reportGrant(r, group, strings.Join(append(grant.Texts("permission"), grant.Texts("permissions")...),
					", "))
			}
		}
	}
}

func (s *subject) reportGrant(r resource, grantee *data.Node, role string) {
	by, lower := &anyPrincipal, strings.ToLower(role)
	if r.is("aws_* module google_storage_* google_bigquery_* google_artifact_registry_*") ||
		strings.HasPrefix(role, "roles/storage.") {
		by = &publicStorage
	}
	found := rule.Finding{Span: grantee.Entry(), Key: grantee.Value + role,
		Message: "everyone is granted " + cmp.Or(role, "access")}
	if substring.AnyIn(lower, "admin", "write", "owner", "editor", "creator", "publisher", "objectuser",
		"full_control") {
		found.Severity = report.Error
	} else if strings.HasSuffix(lower, ".invoker") && grantee.Value == "allUsers" {
		found.Severity = report.Note
	}
	s.add(by, found)
}

package value

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Check says that the input with a key, and its parts, are harmless for some kinds.
type Check struct {
	Key   string
	Kinds model.Kinds
}

// HostPart ends the key of an address's host.
const HostPart = "<host>"

// ChecksOn says that the input in a value is harmless for some kinds.
func ChecksOn(v *Value, kinds model.Kinds) (checks []Check) {
	for _, f := range v.Whole().Flows {
		checks = append(checks, f.Checks(kinds)...)
	}
	return checks
}

// Checks says that the flow is harmless for some kinds.
func (f *Flow) Checks(kinds model.Kinds) []Check {
	if f.Key == "" {
		return nil
	}
	// Only its own sanitisers satisfy a team's rule.
	kinds &^= model.Custom
	// A path that is resolved before its start is tested stays in that folder, whichever spelling is then used.
	if kinds&model.Prefixed != 0 && f.Harmless&model.Resolved != 0 {
		kinds |= model.Path
	}
	// A check on the host of an address is a check on where the address leads.
	if address, isHost := strings.CutSuffix(f.Key, "."+HostPart); isHost {
		return []Check{{address, kinds & model.URL}, {f.Key, kinds}}
	}
	return []Check{{f.Key, kinds}}
}

// Checked returns the value with what some checks prove.
func (v *Value) Checked(checks []Check) *Value {
	if len(checks) == 0 {
		return v
	}
	gains := func(f Flow) bool { return Proved(f.Key, checks)&^f.Harmless != 0 }
	if !slices.ContainsFunc(v.Flows, gains) && !slices.ContainsFunc(v.Contents().origin.Flows, gains) {
		return v
	}
	checked := v.Copy()
	if slices.ContainsFunc(v.Flows, gains) {
		checked.Origin = v.Origin.Changed(func(f *Flow) { f.Harmless |= Proved(f.Key, checks) })
	}
	if v.Parts != nil {
		checked.Parts = v.Parts.Each(func(part *Value) *Value { return part.Checked(checks) })
	}
	return checked
}

// Proved returns what some checks say of the input with a key.
func Proved(key string, checks []Check) (kinds model.Kinds) {
	for _, c := range checks {
		if rest, found := strings.CutPrefix(key, c.Key); found && (rest == "" || rest[0] == '.') {
			kinds |= c.Kinds
		}
	}
	return kinds
}

// Common returns what two lists of checks both prove.
func Common(a, b []Check) (both []Check) {
	// Paths share what was proved before they parted.
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	both = slices.Clip(a[:shared])
	if shared == len(a) || shared == len(b) {
		return both
	}
	for _, c := range slices.Concat(a[shared:], b[shared:]) {
		if c.Kinds = Proved(c.Key, a) & Proved(c.Key, b); c.Kinds != 0 && !slices.Contains(both, c) {
			both = append(both, c)
		}
	}
	return both
}

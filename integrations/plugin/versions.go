package plugin

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

func (m Metadata) checkCompatible(hostVersion string) error {
	holds, err := inRange(m.CompatibleVersions, hostVersion)
	if err == nil && !holds {
		return fmt.Errorf("it needs vetdiff %s, and this is %s", m.CompatibleVersions, hostVersion)
	}
	return err
}

// inRange reads ranges as npm writes them. The libraries that do so compile their patterns at start-up.
func inRange(ranges, version string) (holds bool, err error) {
	// A build on the way to a release counts as that release.
	version, _, _ = strings.Cut("v"+strings.TrimPrefix(version, "v"), "-")
	for alternative := range strings.SplitSeq(ranges, "||") {
		all, understood, operator := true, false, ""
		for word := range strings.FieldsSeq(strings.ReplaceAll(alternative, ",", " ")) {
			bound := strings.TrimLeft(word, "<>=^~")
			if operator += word[:len(word)-len(bound)]; bound == "" {
				understood = false
				continue
			}
			var met bool
			if met, understood = meets(version, operator, bound); !understood {
				break
			}
			all, operator = all && met, ""
		}
		if !understood {
			return false, fmt.Errorf(`compatible_versions is %q, and must be a range such as ">=0.1.0, <1.0.0"`, ranges)
		}
		holds = holds || all
	}
	return holds, nil
}

func meets(version, operator, bound string) (met, understood bool) {
	if bound == "*" {
		return true, operator == ""
	}
	bound = "v" + strings.TrimRight(strings.TrimPrefix(bound, "v"), ".x*")
	// A bound that leaves parts out stands for all versions that begin with it.
	shorten := []func(string) string{semver.Major, semver.MajorMinor, semver.Canonical}
	parts := min(strings.Count(bound, "."), len(shorten)-1)
	orderUpTo := func(part int) int {
		return semver.Compare(shorten[min(part, parts)](version), shorten[min(part, parts)](bound))
	}
	order := orderUpTo(parts)
	firstNonZero := slices.IndexFunc(append(strings.Split(bound[1:], "."), ""), func(part string) bool {
		return part != "0"
	})
	met, understood = map[string]bool{
		"": order == 0, "=": order == 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0,
		"~": order >= 0 && orderUpTo(1) == 0, "^": order >= 0 && orderUpTo(firstNonZero) == 0,
	}[operator]
	return met, understood && semver.IsValid(bound)
}

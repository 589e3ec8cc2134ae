package convention

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

const staticPrefix = "#"

// jvmName is the imported name as sorters see it.
func jvmName(i *Import) string {
	name := strings.ReplaceAll(i.Module, "`", "")
	if i.Wildcard {
		return name + ".*"
	}
	return name
}

// byPrefix makes a convention of Eclipse's notation: package prefixes in order, where "" stands for
// the rest, "#" marks static imports, and "|" joins prefixes with no blank line between them.
func byPrefix(name string, paragraphs ...string) Convention {
	var prefixes []string
	var paragraphOf []int
	for number, paragraph := range paragraphs {
		for prefix := range strings.SplitSeq(paragraph, "|") {
			prefixes, paragraphOf = append(prefixes, strings.TrimLeft(prefix, `\`)), append(paragraphOf, number)
		}
	}
	// Static imports that have no place come first, and other such imports last.
	if !slices.Contains(prefixes, staticPrefix) {
		prefixes, paragraphOf = slices.Insert(prefixes, 0, staticPrefix), slices.Insert(paragraphOf, 0, -1)
	}
	prefixes, paragraphOf = append(prefixes, ""), append(paragraphOf, len(paragraphs))
	group := func(i *Import) int {
		best := -1
		for at, written := range prefixes {
			prefix, isStatic := strings.CutPrefix(written, staticPrefix)
			if isStatic == i.Static && strings.HasPrefix(i.Module, prefix) &&
				(best < 0 || len(written) > len(prefixes[best])) {
				best = at
			}
		}
		return best
	}
	return Convention{
		Name: name, Group: group,
		Compare: func(a, b *Import) int { return strings.Compare(jvmName(a), jvmName(b)) },
		Gap:     func(a, b *Import) int { return rank(paragraphOf[group(a)] != paragraphOf[group(b)]) },
	}
}

func googleJava() Convention { return byPrefix("google-java-format", staticPrefix, "") }
func intellij() Convention   { return byPrefix("IntelliJ", "", "javax.|java.", staticPrefix) }
func eclipse() Convention {
	return byPrefix("Eclipse", staticPrefix, "java.", "javax.", "org.", "com.", "")
}

func anyJava() Policy {
	ignoringCase := googleJava()
	ignoringCase.Compare = func(a, b *Import) int { return folded(jvmName(a), jvmName(b)) }
	ignoringStatic := googleJava()
	ignoringStatic.Group = nil
	policy := guess(googleJava(), intellij(), eclipse(), byPrefix("Checkstyle", "", staticPrefix),
		byPrefix("IntelliJ", "", "java.", "javax.", staticPrefix),
		byPrefix("Checkstyle", staticPrefix, "java.", "javax.", ""), ignoringCase, ignoringStatic)
	for i := range policy.Conventions {
		policy.Conventions[i].Gap = nil
	}
	return policy
}

// withinPackage serves a project whose groups we cannot read: whatever they are, they hardly part one package's
// imports.
func withinPackage(policy Policy) Policy {
	policy.Apart = func(a, b *Import) bool {
		owner := func(i *Import) []string { return strings.SplitN(i.Module+"..", ".", 4)[:3] }
		isPlatform := strings.HasPrefix(a.Module, "java.") && strings.HasPrefix(b.Module, "java.")
		return a.Static != b.Static || a.Wildcard != b.Wildcard || !isPlatform && !slices.Equal(owner(a), owner(b))
	}
	return policy
}

type javaBuildKey struct{}

func java(s site) Policy {
	for file := range s.files("pom.xml", "build.gradle", "build.gradle.kts") {
		found := source.Remember(&file.Memo, javaBuildKey{}, func() *Policy { return javaBuild(s, file) })
		if found != nil {
			return *found
		}
	}
	if layout, _ := s.editorConfig("ij_java_imports_layout"); layout.Exists() {
		return withinPackage(anyJava())
	}
	return anyJava()
}

// javaBuild returns the policy that a Maven or Gradle build sets, or nil.
func javaBuild(s site, file *source.File) *Policy {
	build := file.String()
	isFormatted := substring.AnyIn(build, "googleJavaFormat", "palantirJavaFormat", "fmt-maven-plugin") &&
		!substring.AnyIn(build, "aosp", "AOSP")
	paragraphs, isWrittenOut := spotlessOrder(s, build)
	switch {
	case isWrittenOut && !isFormatted && !substring.AnyIn(build, "wildcardsLast", "semanticSort"):
		return new(following(file.Path, byPrefix("Spotless", paragraphs...)))
	case substring.AnyIn(build, "importOrder", "impsort", "checkstyle") &&
		(!isFormatted || substring.AnyIn(build, "importOrder")):
		return new(withinPackage(anyJava()))
	case isFormatted && substring.AnyIn(build, "<excludes>", "targetExclude"):
		policy := guess(googleJava())
		policy.Conventions[0].Gap, policy.Source = nil, file.Path
		return &policy
	case isFormatted:
		return new(following(file.Path, googleJava()))
	}
	return nil
}

// spotlessOrder reads importOrder from a Maven or Gradle build, if it is written out there.
func spotlessOrder(s site, build string) (paragraphs []string, found bool) {
	if !strings.Contains(build, "importOrder") {
		return nil, false
	}
	match := s.regexp(`<importOrder>\s*<order>([^<$]*)</order>|` +
		`importOrder[ (]+((?:['"][^'"$\n]*['"],?\s*)+)`).FindStringSubmatch(build)
	if match == nil {
		return nil, false
	}
	for paragraph := range strings.SplitSeq(cmp.Or(match[1], match[2]), ",") {
		paragraphs = append(paragraphs, strings.Trim(paragraph, " \t\n'\""))
	}
	return paragraphs, true
}

func androidKotlin() Convention {
	return Convention{
		Name: "ktlint", Compare: func(a, b *Import) int { return strings.Compare(jvmName(a), jvmName(b)) },
	}
}

func ktlint() Convention {
	c := androidKotlin()
	c.Group = func(i *Import) int {
		if i.Alias != "" {
			return 4
		}
		root, _, _ := strings.Cut(i.Module, ".")
		return 1 + slices.Index([]string{"java", "javax", "kotlin"}, root)
	}
	return c
}

func kotlin(s site) Policy {
	policy := guess(ktlint(), androidKotlin())
	if layout, source := s.editorConfig("ij_kotlin_imports_layout"); layout.Text() == "*" {
		return following(source, androidKotlin())
	} else if layout.Exists() {
		return withinPackage(policy)
	}
	return policy
}

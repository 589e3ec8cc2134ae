package convention

import "strings"

const nodeBuiltins = " assert async_hooks buffer child_process cluster console constants crypto dgram " +
	"diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process " +
	"punycode querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi " +
	"worker_threads zlib "

// javascript has no order of its own, because importing a module runs it.
func javascript(s site) Policy {
	if policy, found := findBiome(s); found {
		return scriptPolicy(policy)
	}
	return scriptPolicy(findESLint(s))
}

func scriptPolicy(policy Policy) Policy {
	policy.Nested = false
	policy.Pinned = func(statement *Import, _ string) bool {
		return statement.SideEffect || statement.Reexport || statement.Node.ChildOfType("import_require_clause") != nil
	}
	return policy
}

// typesFirst orders two lists of names from one source.
func typesFirst(a, b *Import) int {
	isList := func(i *Import) bool { return i.From && firstName(i).Name != "default" }
	return last(b.TypeOnly, a.TypeOnly) * rank(a.Module == b.Module && isList(a) && isList(b))
}

func isNodeBuiltin(source string) bool {
	root, _, _ := strings.Cut(source, "/")
	return strings.HasPrefix(source, "node:") || isListed(nodeBuiltins, root)
}

func isRelative(source string) bool {
	return hasSegments(source, ".", "/") || hasSegments(source, "..", "/")
}

// isAlias knows the prefixes that no package can have.
func isAlias(source string) bool {
	return strings.HasPrefix(source, "@/") || source != "" && strings.Contains("#~$%", source[:1])
}

package infra

import (
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// switchedOff is a way to tell some programs to trust anything.
type switchedOff struct {
	*check
	programs string
	// phrases are looked for in the command's words, in lower case, without quotes, and with "=" as a space.
	phrases []string
}

var switches = []switchedOff{
	{&tlsVerificationOff, "pip pip3 python python3 uv",
		[]string{"--trusted-host", "global.trusted-host", "--allow-insecure-host"}},
	{&tlsVerificationOff, "npm yarn pnpm", []string{"strict-ssl false", "--no-strict-ssl", "enablestrictssl false"}},
	{&tlsVerificationOff, "git", []string{"http.sslverify false", "http.sslverify 0"}},
	{&tlsVerificationOff, "conda mamba", []string{"ssl_verify false"}},
	{&tlsVerificationOff, "apk", []string{"--no-check-certificate"}},
	{&tlsVerificationOff, "apt apt-get", []string{"verify-peer false"}},
	{&tlsVerificationOff, "yum dnf yum-config-manager", []string{"sslverify false", "sslverify 0"}},
	{&tlsVerificationOff, "mvn mvnw", []string{"ssl.insecure true"}},
	{&tlsVerificationOff, "kubectl helm oc", []string{"--insecure-skip-tls-verify"}},
	{&unsignedPackages, "apt apt-get", []string{"--allow-unauthenticated", "--force-yes",
		"--allow-insecure-repositories"}},
	{&unsignedPackages, "echo add-apt-repository", []string{"[trusted yes", "trusted yes]"}},
	{&unsignedPackages, "apk", []string{"--allow-untrusted"}},
	{&unsignedPackages, "yum dnf microdnf tdnf zypper",
		[]string{"--nogpgcheck", "--no-gpg-checks", "--allow-unsigned-rpm"}},
	{&unsignedPackages, "rpm", []string{"--nosignature", "--nodigest", "--noverify", "--nofiledigest"}},
}

// commandTriggers holds words of which every command that is judged here has one.
var commandTriggers = []string{
	"http://", "ftp://", "curl", "wget", "trusted", "ssl", "verify", "insecure", "--no-check", "--allow-un",
	"--force-yes",
	"gpg", "rpm", "tls_", "chmod", "passw", "useradd", "usermod",
}

// command is one simple command of a script.
type command struct {
	program   string
	arguments []string
	span      source.Span
	// line is the text from the start of its line to its own.
	line string
	// isVerified says that its script checks a checksum or a signature somewhere.
	isVerified bool
}

func (s *subject) inspectCommand(c command, inImage bool) {
	phrase := strings.ToLower(strings.ReplaceAll(strings.Join(c.arguments, " "), "=", " "))
	report := func(by *check, message string) { s.add(by, rule.Finding{Span: c.span, Message: message}) }
	for _, each := range switches {
		if !oneOf(c.program, each.programs) || !substring.AnyIn(phrase, each.phrases...) ||
			isAboutLoopback(phrase) {
			continue
		} else if each.check == &tlsVerificationOff {
			report(each.check, "the server's certificate is not checked")
		} else {
			report(each.check, "packages are accepted without a valid signature")
		}
	}
	if c.program == "curl" && slices.ContainsFunc(c.arguments, hasInsecureFlag) && !isAboutLoopback(phrase) {
		report(&tlsVerificationOff, "the server's certificate is not checked")
	}
	if c.downloadsPlainly(inImage) {
		report(&plainHTTPDownload, "this is downloaded without TLS or a checksum")
	}
	if inImage && c.setsFixedPassword() {
		report(&fixedPassword, "every container of this image gets the same password")
	}
	if inImage && c.opensToAll() {
		report(&worldWritable, "every user may write here")
	}
}

// hasInsecureFlag finds curl's -k among the flags that take no value, in any order.
func hasInsecureFlag(word string) bool {
	flags, isFlag := strings.CutPrefix(word, "-")
	return isFlag && strings.HasPrefix(strings.TrimLeft(flags, "fsSLOJvi"), "k")
}

func isAboutLoopback(text string) bool { return substring.AnyIn(text, "localhost", "127.0.0.1") }

// inspectVariable judges an environment variable, wherever it is set.
func (s *subject) inspectVariable(name, value string, at source.Span) {
	isOff := false
	switch strings.ToUpper(name) {
	case "NODE_TLS_REJECT_UNAUTHORIZED", "PYTHONHTTPSVERIFY", "NPM_CONFIG_STRICT_SSL", "YARN_STRICT_SSL":
		isOff = oneOf(value, "0 false")
	case "GIT_SSL_NO_VERIFY", "PIP_TRUSTED_HOST":
		isOff = value != "" && value[0] != '$' && !isAboutLoopback(value)
	}
	if isOff {
		s.add(&tlsVerificationOff, rule.Finding{Span: at, Key: name,
			Message: name + " switches the check of certificates off"})
	}
}

// downloadsPlainly leaves a pipeline's requests alone unless they save a file, since most only probe a service.
func (c command) downloadsPlainly(inImage bool) bool {
	saves := inImage || c.program == "wget" || slices.ContainsFunc(c.arguments, func(word string) bool {
		return word == "--output" || len(word) > 1 && word[0] == '-' && word[1] != '-' &&
			strings.ContainsAny(word, "oO")
	})
	fetches := oneOf(c.program, "curl wget") && saves || c.program == "git" && slices.Contains(c.arguments, "clone")
	return fetches && slices.ContainsFunc(c.arguments, isPlainHTTP) && !slices.Contains(c.arguments, "/dev/null") &&
		!c.isVerified
}

// isPlainHTTP leaves out addresses that never leave the machine or its own network.
func isPlainHTTP(word string) bool {
	if !strings.HasPrefix(word, "http://") && !strings.HasPrefix(word, "ftp://") {
		return false
	}
	_, rest, _ := strings.Cut(word, "://")
	host := rest[:strings.IndexAny(rest+"/", "/:")]
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate()
	}
	return strings.Contains(host, ".") && !strings.ContainsAny(host, "${") &&
		!oneOf(path.Ext(host), ".local .localhost .internal .svc .test")
}

func (c command) setsFixedPassword() bool {
	switch c.program {
	case "chpasswd":
		fed := c.line[max(strings.LastIndex(c.line, "echo "), strings.LastIndex(c.line, "printf "), 0):]
		return strings.HasSuffix(strings.TrimSpace(fed), "|") &&
			!strings.Contains(fed[strings.IndexByte(fed, ':')+1:], "$")
	case "useradd", "usermod":
		at := slices.IndexFunc(c.arguments, func(word string) bool { return word == "-p" || word == "--password" })
		// A hash that no password gives locks the account.
		return at >= 0 && at+1 < len(c.arguments) && !oneOf(c.arguments[at+1], "* ! !! x") &&
			(!strings.HasPrefix(c.arguments[at+1], "$") || strings.Count(c.arguments[at+1], "$") > 2 ||
				strings.Contains(c.arguments[at+1], "openssl passwd") && strings.Count(c.arguments[at+1], "$") == 1)
	case "passwd":
		return slices.Contains(c.arguments, "-d") ||
			slices.Contains(c.arguments, "--stdin") && !strings.Contains(c.line, "$")
	}
	return false
}

func (c command) opensToAll() bool {
	at := slices.IndexFunc(c.arguments, letsAllWrite)
	return c.program == "chmod" && at >= 0 && slices.ContainsFunc(c.arguments[at+1:], func(target string) bool {
		return !strings.HasPrefix(target, "-") && !strings.Contains(target+"/", "/tmp/")
	})
}

// letsAllWrite reads a mode of chmod. With the sticky bit, users cannot touch each other's files.
func letsAllWrite(mode string) bool {
	const othersWrite, sticky = 0o2, 0o1000
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return len(mode) >= 3 && bits&othersWrite != 0 && bits&sticky == 0
	}
	return slices.ContainsFunc(strings.Split(mode, ","), func(clause string) bool {
		who, rights, found := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		return found && strings.Trim(who, "ugoa") == "" && strings.ContainsAny(who, "oa") &&
			strings.Contains(rights, "w") && !strings.Contains(rights, "t")
	})
}

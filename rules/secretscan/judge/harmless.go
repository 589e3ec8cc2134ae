package judge

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/rules/internal/substring"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

var (
	// These are too long to come up by chance in a real token.
	placeholderMarks = []string{
		"example", "changeme", "change_me", "change-me", "changeit", "placeholder", "redacted", "replaceme", "notreal",
		"xxxxxx", "*****", "...", "12345678", "abcdefg", "00000000", "deadbeef", "qwerty", "asdfgh",
	}
	// A value made around one of these describes a secret and is none.
	selfNames   = []string{"pass", "pwd", "secret", "token", "key", "admin", "default", "user", "root", "guest"}
	madeUpWords = []string{
		"test", "dummy", "fake", "mock", "sample", "demo", "your", "foo", "invalid", "wrong", "todo", "null", "none",
		"hunter2", "letmein", "asdf", "xxx",
	}
	// These open the samples in OAuth's RFCs and Stripe's manual, and the fixed keys of Azure's emulators and of
	// reCAPTCHA's tests.
	publishedSamples = []string{
		"2YotnFZFEjr1", "tGzv3JOkF0XG", "7Fjfp0ZBr1Kt", "gX1fBat3bV", "mF_9.B5f-4.1", "SplxlOBeZQQY", "SlAV32hkKG",
		"4eC39HqLyjWD", "BQokikJOvBiI", "Eby8vdM02xNO", "C2y6yDjf5/R+", "6LeIxAcTAAAA",
	}
	// These belong to interpolations, regular expressions, Windows paths and markup.
	syntaxMarks = []string{
		"${", "{{", "#{", "<%", "%(", "%{", `\(`, `\d`, `\w`, `\s`, "(?", `:\`, "</", "/>", "()", "::", "->",
	}
	// These start hashes, ciphertext, public keys and pointers into a secret store.
	notations = []string{
		"$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "$scrypt", "pbkdf2",
		"argon2", "bcrypt", "scrypt:", "{sha", "{ssha", "{bcrypt}", "{md5}", "{cipher}", "sha1-", "sha1:", "sha1$",
		"sha256", "sha384", "sha512", "md5:", "md5$", "h1:", "enc(", "enc[", "encrypted:", "$ansible_vault", "vault:",
		"arn:", "urn:", "env:", "file:", "classpath:", "ssm:", "data:", "ssh-", "ecdsa-", "age1", "-----",
		"@microsoft.keyvault", "~/", "./", "../", "npm:", "workspace:", "utf-", "iso-8859", "latin-1",
		// The base64 of SSH's and X.509's public keys.
		"aaaab3nzac1", "aaaac3nzac1", "aaaae2vjzhnh", "miibijanbg", "miicijanbg", "migfma0gcs", "mfwwdqyjko",
		"mfkwewyhko", "mcowbqydk2",
	}
)

// IsPlaceholder reports whether the value says that it is made up, or follows a plain pattern.
func IsPlaceholder(value []byte) bool {
	lowered := strings.ToLower(string(value))
	return substring.AnyIn(lowered, placeholderMarks...) || patterned(value) ||
		slices.ContainsFunc(publishedSamples, func(start string) bool { return ascii.Is(value, 0, start) })
}

// namesItself reports whether a word such as "password" or "admin" is in the value, even with digits for letters.
func namesItself(lowered string) bool {
	return substring.AnyIn(lowered, selfNames...) || substring.AnyIn(strings.Map(unleet, lowered), selfNames[:3]...)
}

func unleet(r rune) rune {
	if i := strings.IndexRune("@43105$", r); i >= 0 {
		return rune("aaeioss"[i])
	}
	return r
}

// isSlot reports whether the whole value is a gap to be filled in.
func isSlot(value []byte) bool {
	first, last := value[0], value[len(value)-1]
	i := strings.IndexByte("<{[", first)
	return i >= 0 && last == ">}]"[i] || ascii.Is(value, 0, "${") || ascii.Is(value, 0, "$(") ||
		ascii.Is(value, 0, "__") && last == '_'
}

// isSealed recognises a SealedSecret's ciphertext. It opens with the length of an RSA-4096 block, and then holds one.
func isSealed(value []byte) bool {
	const shortest = 680
	return len(value) >= shortest && ascii.Is(value, 0, "Ag") && 'A' <= value[2] && value[2] <= 'D' &&
		(ascii.Base64 | ascii.Equals).Holds(value)
}

// CouldBePassword reports whether a value that is too plain to tell by itself could be in use. It is for a place
// that holds only credentials, where "admin2024" is one, and "your-password" still is none.
func CouldBePassword(value []byte) bool {
	lowered := strings.ToLower(string(value))
	isYAMLTag := strings.HasPrefix(lowered, "!") && ascii.Letter.Holds(value[1:])
	if len(value) < Shortest || len(value) > 64 || ascii.Of(value)&(ascii.Alnum|ascii.Foreign) == 0 || isYAMLTag ||
		IsReference(value) ||
		looksLikeCode(value) || isNotation(value) {
		return false
	}
	letters := strings.Join(strings.FieldsFunc(lowered, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "")
	namesOnlyItself := strings.HasSuffix(letters, "password") ||
		slices.Contains([]string{"pass", "passwd", "secret", "true", "false", "empty", "required"}, letters)
	return !namesOnlyItself && !substring.AnyIn(letters, unfilledWords...)
}

// unfilledWords ask the reader for a value, or say that it is made up.
var unfilledWords = []string{
	"example", "change", "replace", "placeholder", "redacted", "your", "here", "insert", "fillin", "todo", "xxx",
	"null", "none", "dummy", "fake", "sample", "notreal", "notset", "unset",
}

// IsReference reports whether the whole value only stands for another: a variable, a gap in a template or a format,
// or the code between two strings.
func IsReference(value []byte) bool {
	if value = bytes.Trim(value, " \t\"'`\\"); len(value) == 0 {
		return true
	}
	first, last := value[0], value[len(value)-1]
	isVariable := first == '$' && (ascii.Word | ascii.Dot | ascii.Hyphen).Holds(value[1:]) &&
		!ascii.Digit.At(value, len(value)-1)
	isFormat := first == '%' && (len(value) == 2 || ascii.Is(value, 0, "%(") || last == '%') ||
		len(value) == 2 && first == '$'
	isCode := strings.IndexByte(",);", first) >= 0 || (first == '+' || first == '.') && (last == first || last == ')')
	return isSlot(value) || isVariable || isFormat || isCode || ascii.Is(value, 0, "#{")
}

// looksLikeCode reports whether the value is a variable, a template, a format string or a pattern.
func looksLikeCode(value []byte) bool {
	first, last := value[0], value[len(value)-1]
	if i := strings.IndexByte("(%@#", first); i >= 0 && last == ")%@#"[i] ||
		substring.AnyIn(string(value), syntaxMarks...) {
		return true
	}
	// In "password=" + name + "&", code stands between quotes too.
	if strings.IndexByte(",);", first) >= 0 ||
		(first == '+' || first == '.') && (last == first || bytes.IndexByte(value, '(') > 0) {
		return true
	}
	if open := bytes.IndexByte(value, '{'); open >= 0 {
		end := (ascii.Word | ascii.Dot).Skip(value, open+1)
		if ascii.Byte(value, end) == '}' && wordiness(value[open:end]) >= 0 {
			return true
		}
	}
	if first == '%' && strings.IndexByte("sdvqx[", value[1]) >= 0 && len(value) < 8 ||
		bytes.Count(value, []byte("%s")) > 1 {
		return true
	}
	name := value[1:]
	return first == '$' && (ascii.Word | ascii.Dot).Holds(name) && !ascii.Digit.Has(name[0]) &&
		(ascii.Of(name)&ascii.Lower == 0 || wordiness(name) > -16)
}

// isNotation reports whether the value is a hash, an address, a path, escaped bytes or the like.
func isNotation(value []byte) bool {
	if slices.ContainsFunc(notations, func(start string) bool { return ascii.IsFolded(value, 0, start) }) {
		return true
	}
	if substring.AnyIn(string(value), "://", "a-z]", "A-Z]", "[a-z", "[A-Z", "0-9]", "[0-9", "(?:", `\x`, `\u`) ||
		isQuantity(value) || isMailAddress(value) {
		return true
	}
	if ascii.IsFolded(value, 0, "0x") && (len(value) <= 18 || len(value) == 42) && ascii.Hex.Holds(value[2:]) {
		return true
	}
	dot := bytes.LastIndexByte(value, '.')
	switch string(value[dot+1:]) {
	case "pem", "key", "crt", "pub", "p12", "pfx", "jks", "json", "yml", "yaml", "txt", "xml", "html", "js", "py", "go",
		"png", "com", "org", "net", "io":
		return dot >= 0
	}
	isPath := value[0] == '/' && bytes.Count(value, []byte("/")) > 1 ||
		value[0] == '~' && bytes.Contains(value, []byte("/"))
	return isPath && wordiness(value) > -16
}

// isQuantity recognises a version or a range of them, a date and a colour.
func isQuantity(value []byte) bool {
	version := bytes.TrimLeft(value, "^~<>=v")
	numbers := version[:(ascii.Digit|ascii.Dot).Skip(version, 0)]
	isVersion := bytes.Count(numbers, []byte(".")) == 2 && ascii.Digit.At(numbers, 0) &&
		ascii.Digit.At(numbers, len(numbers)-1) && len(value) < 32
	isDate := ascii.Digit.Skip(value, 0) == 4 && ascii.Byte(value, 4) == '-' && ascii.Digit.Skip(value, 5) == 7 &&
		ascii.Byte(value, 7) == '-'
	isColour := value[0] == '#' && (len(value) == 7 || len(value) == 9) && ascii.Hex.Holds(value[1:])
	// After a comparison, as in "<3.1.3.1-dev" or "^1.2|^2.0", any number of parts makes a version.
	isRange := strings.IndexByte("^~<>", value[0]) >= 0 && ascii.Digit.At(numbers, 0) &&
		ascii.Digit.At(numbers, bytes.IndexByte(numbers, '.')+1) && bytes.Contains(numbers, []byte("."))
	return isVersion || isRange || isDate || isColour
}

func isMailAddress(value []byte) bool {
	user, host, _ := bytes.Cut(value, []byte("@"))
	ending := host[bytes.LastIndexByte(host, '.')+1:]
	const inAddress = ascii.Lower | ascii.Digit | ascii.Dot | ascii.Hyphen
	return len(ending) >= 2 && len(ending) < len(host) && ascii.Lower.Holds(ending) && inAddress.Holds(host) &&
		(inAddress | ascii.Underscore).Holds(user)
}

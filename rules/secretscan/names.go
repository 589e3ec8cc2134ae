package secretscan

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source/words"
)

// promise is what a name says of its value.
type promise uint8

const (
	nothing promise = iota
	// perhaps is a name such as "key" or "seed", which mostly holds other things.
	perhaps
	// aRelative is a secret's name that another word follows, as in API_KEY_STRIPE.
	aRelative
	// aToken may as well be a lexer's token or a page's.
	aToken
	aSecret
	aPassword
)

func nameLexers() (lexers []lexer) {
	for _, word := range [...]string{
		"pass", "pwd", "psw", "_pw", "secret", "token", "key", "auth", "cred", "seed", "_salt", "psk", "_pat", "login",
		"getconnection",
	} {
		lexers = append(lexers, lexer{word, (*scan).readNamed})
	}
	return lexers
}

// The lists are words between spaces, which costs nothing at start-up.
const (
	// neutralWords can follow the word that matters without changing its meaning.
	neutralWords = " value val str string text plain plaintext raw data bytes hex base b encoded enc const default " +
		"equals prod production live dev staging test local old new confirm confirmation again repeat current " +
		"primary secondary v "
	// describingWords make a name speak about a secret instead of holding one.
	describingWords = " id ids name names url uri endpoint path file filename dir label title header field param " +
		"parameter type kind length len size count hash hashed digest checksum sha md fingerprint thumbprint prefix " +
		"suffix pattern regex regexp format message msg error hint placeholder prompt description policy version " +
		"revision ref arn alias address addr algorithm method mode provider class selector chars charset alphabet " +
		"salt nonce iv identifier etag uuid guid user username public pub cert certificate tag signature sig hmac " +
		"mac commit store contract program mint account "
	secretKeyWords = " api secret private priv access auth app application client consumer encryption encrypt " +
		"decryption crypt crypto cipher signing sign master license licence account service subscription shared jwt " +
		"hmac aes des session admin security server deploy webhook integration developer storage write sdk ingest " +
		"preshared "
	plainKeyWords = " public pub publishable cache primary foreign sort partition hash routing idempotency host site " +
		"gpg pgp row map lookup index object translation message resource group unique dedup item node state config " +
		"property meta hot short search ssh verify verification recaptcha websocket product project instrumentation " +
		"authorized "
	plainTokenWords = " page next continuation pagination cursor sync csrf xsrf cancel cancellation lex design key " +
		"verification request change sequence resume csrfmiddleware authenticity "
	notPasswords = " bypass compass surpass trespass multipass lowpass highpass bandpass subpass renderpass " +
		"shadowpass firstpass secondpass oldpwd "
)

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func wordsOf(name []byte) []string { return words.Split(string(name)) }

// promiseOf reads a name from its end, where the noun stands.
func promiseOf(words []string) promise {
	followed := false
	for i, word := range slices.Backward(words) {
		if promised, isNoun := promiseOfNoun(word, words[:i]); isNoun {
			switch {
			case followed && promised >= aSecret:
				return aRelative
			case followed:
				return min(promised, perhaps)
			}
			return promised
		}
		if listed(describingWords, word) {
			return nothing
		}
		followed = followed || !listed(neutralWords, word)
	}
	return nothing
}

func promiseOfNoun(word string, before []string) (promised promise, isNoun bool) {
	previous := ""
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	endsIn := func(nouns ...string) bool {
		return slices.ContainsFunc(nouns, func(noun string) bool {
			glued, found := strings.CutSuffix(word, noun)
			if found && glued != "" {
				previous = glued
			}
			return found
		})
	}
	switch {
	case listed(notPasswords, word), listed(notPasswords, previous+word), previous == "hashed", previous == "encrypted":
		return nothing, true
	case word == "pw" || endsIn("password", "passwd", "passphrase", "passcode", "pass", "pwd", "psw", "pswd"):
		return aPassword, true
	// These salts sign sessions, unlike the salt of one hash.
	case word == "salt" && listed(" auth nonce in hash secret security cookie session app key ", previous):
		return aToken, true
	case word == "key" && (previous == "nonce" || previous == "in" && slices.Contains(before, "logged")):
		return aSecret, true
	case word == "psk" || endsIn("secret"):
		return aSecret, true
	case endsIn("token"), word == "tokens" && listed(secretKeyWords, previous):
		return qualified(previous, plainTokenWords, aToken), true
	case word == "base" && previous == "key":
		return aSecret, true
	case endsIn("key"), word == "keys" && listed(secretKeyWords, previous):
		return qualified(previous, plainKeyWords, perhaps), true
	case word == "code" && (previous == "auth" || previous == "authorization"):
		return aToken, true
	case listed(" auth authorization credential credentials creds passwords secrets ", word):
		return aToken, true
	case listed(" seed keys tokens pat ", word):
		return perhaps, true
	}
	return nothing, false
}

func qualified(qualifier, plainWords string, otherwise promise) promise {
	switch {
	case listed(secretKeyWords, qualifier), listed(" refresh bearer oauth bot ", qualifier),
		strings.HasSuffix(qualifier, "api"):
		return aSecret
	case listed(plainWords, qualifier):
		return nothing
	}
	return otherwise
}

package security

import "github.com/vetdiff/vetdiff/rules/security/model"

// settings are the weaknesses that one call or setting makes.
func settings() []weakness {
	return []weakness{
		{
			kind: model.WeakCipher, name: "weak-cipher", cwe: 327, others: "S304 S305 B304 B305 G401 G405",
			subject: "this cipher or mode does not keep data secret",
			help:    "use AES-GCM or ChaCha20-Poly1305",
			summary: "A broken cipher, or ECB mode",
			why: "DES, 3DES, RC2, RC4 and Blowfish can be attacked in practice, and ECB shows which blocks are equal." +
				example(`Cipher.getInstance("DES/ECB/PKCS5Padding")`),
		},
		{
			kind: model.WeakHash, name: "weak-hash", cwe: 328, others: "S303 S324 B303 B324 G401",
			subject: "this hash is too weak to protect a secret",
			help:    "use SHA-256, or Argon2, scrypt or bcrypt for passwords",
			summary: "MD5 or SHA-1, or a fast hash of a password",
			why: "Collisions are cheap and guesses are fast. It is a warning where the names around it speak of " +
				"credentials, and else a note." +
				example(`hashlib.md5(password.encode())`),
		},
		{
			kind: model.WeakRandom, name: "weak-random", cwe: 330, others: "S311 B311 G404",
			subject: "this generator's numbers can be predicted",
			help:    "use the secure generator: secrets, crypto/rand, crypto.randomBytes or SecureRandom",
			summary: "A predictable random number generator",
			why: "A few outputs reveal the rest. It is a warning where the names around it speak of credentials, and " +
				"else a note." +
				example(`reset_token = random.getrandbits(64)`),
		},
		{
			kind: model.Certificate, name: "certificate-check-off", cwe: 295, others: "S501 S323 B501 B323 G402",
			subject: "the server's certificate is not checked",
			help:    "leave the check on, and trust a private authority by its certificate",
			summary: "TLS certificates are not verified",
			why: "Anyone on the way can pose as the server, and read or change the traffic." +
				example(`requests.get(url, verify=False)`),
		},
		{
			kind: model.JWT, name: "unverified-jwt", cwe: 347,
			subject: "the token's signature is not checked",
			help:    "verify the token with its key and a fixed list of algorithms",
			summary: "A JSON Web Token is trusted without its signature",
			why: "Anyone can write such a token, with any claims." +
				example(`jwt.decode(token, options={"verify_signature": False})`),
		},
		{
			kind: model.Cookie, name: "insecure-cookie", cwe: 614,
			subject: "this cookie can be read on the network or by scripts",
			help:    "set its Secure and HttpOnly attributes",
			summary: "A cookie without Secure or HttpOnly",
			why: "It is sent over plain HTTP, or any script on the page can read it." +
				example(`response.set_cookie("session", value, secure=False)`),
		},
		{
			kind: model.Debug, name: "debug-mode", cwe: 489, others: "S201 B201",
			subject: "debug mode shows the program's insides to every visitor",
			help:    "read the setting from the environment, and leave it off by default",
			summary: "A web framework's debug mode is on",
			why: "Error pages reveal code and settings, and some frameworks add a console that runs code." +
				example(`app.run(debug=True)`),
		},
		{
			kind: model.StackTrace, name: "exposed-stack-trace", cwe: 209,
			subject: "a stack trace is sent to the caller",
			help:    "log the trace, and reply with a plain message",
			summary: "A reply holds a stack trace",
			why: "It shows paths, libraries and often values, which guide an attack. A function that asks whether " +
				"it runs in development is left alone." +
				example(`res.status(500).send(err.stack)`),
		},
		{
			kind: model.CSRF, name: "csrf-protection-off", cwe: 352,
			subject: "protection against forged requests is off",
			help:    "leave it on, and send the token with each form or request",
			summary: "CSRF protection is switched off",
			why: "Another site can make a visitor's browser send the request with their cookies. It is a note " +
				"where no browser signs in, and on an exempt view that changes no data for a signed-in user." +
				example(`http.csrf().disable()`),
		},
		{
			kind: model.CORS, name: "credentialed-cors", cwe: 942,
			subject: "the origin that may use the visitor's credentials",
			unsafe:  "any site may make requests with the user's credentials",
			help:    "list the origins that are allowed",
			summary: "CORS allows credentials from any origin",
			why: "Every site that the user visits can call the API as them and read the answers." +
				example(`app.use(cors({ origin: true, credentials: true }))`),
		},
		{
			kind: model.Escaping, name: "autoescape-off", cwe: 79, others: "S701 B701",
			subject: "templates will write every value without escaping",
			help:    "turn autoescape on",
			summary: "A template engine's escaping is switched off",
			why: "Any value that a user controls can then add a script to the page." +
				example(`Environment(loader=loader, autoescape=False)`),
		},
		{
			kind: model.Backtracking, name: "exponential-regex", cwe: 1333,
			others:  "detect-unsafe-regex no-super-linear-backtracking",
			subject: "this pattern can take exponential time",
			help:    "rewrite it so that no text can be matched in two ways, as in a repetition of a repetition",
			summary: "A regular expression that backtracks exponentially",
			why: "A text of some thirty characters that nearly matches keeps the process busy for minutes." +
				example(`re.compile(r"^(\w+\s?)+$")`),
		},
		{
			kind: model.ConstantKey, name: "constant-key", cwe: 798, others: "S105 B105",
			subject: "sessions or tokens are signed with a key that stands in the code",
			help:    "read the key from the environment or a secret store, and refuse to start without it",
			summary: "Sessions or tokens are signed with a constant",
			why: "Whoever reads the code, or guesses the phrase, can sign in as anyone. This rule is for the " +
				"phrases and placeholders that secret-scan leaves alone. In settings for development it is a note." +
				example(`app.secret_key = "change me"`),
		},
		{
			kind: model.Timing, name: "timing-attack", cwe: 208, others: "detect-possible-timing-attacks",
			subject: "a comparison with a key that stops at the first difference",
			unsafe:  "this comparison of a signature stops at the first difference",
			help:    "compare in constant time: hmac.compare_digest, crypto.timingSafeEqual, hmac.Equal or hash_equals",
			summary: "A signature or a key is compared in variable time",
			why: "The time of the answer tells how much of a guess was right, so the value can be found piece by " +
				"piece." +
				example(`given == hmac.new(key, body, "sha256").hexdigest()`),
		},
		{
			kind: model.LoggedSecret, name: "logged-credential", cwe: 532,
			subject: "a credential is written to a log or an error reply",
			help:    "leave it out, or log only whether it is set",
			summary: "A password, key or token is logged, or sent in an error reply",
			why: "Logs are kept long and read by many who may not know the credential. Error replies end up in " +
				"logs too." +
				example(`log.info("sign-in with %s", request.POST["password"])`),
		},
		{
			kind: model.PublicSecret, name: "secret-in-browser", cwe: 200,
			subject: "the bundler copies this secret into the page",
			help:    "read it on the server only, under a name without the public prefix",
			summary: "A server's secret is given to the browser",
			why: "A variable whose name starts with NEXT_PUBLIC_, VITE_ or the like is written into the scripts that " +
				"every visitor loads." +
				example(`const key = process.env.NEXT_PUBLIC_STRIPE_SECRET_KEY`),
		},
		{
			kind: model.Overflow, name: "unbounded-copy", cwe: 120,
			subject: "this call can write past the end of its buffer",
			help:    "use fgets, snprintf or another function that takes the buffer's size",
			summary: "A C function that ignores the size of its buffer",
			why: "A long value overwrites the memory behind the buffer." +
				example(`gets(line);`),
		},
		{
			kind: model.RemoteScript, name: "piped-download", cwe: 494,
			subject: "a download is run without being checked",
			help:    "save the file and verify its checksum first",
			summary: "A download is piped into a shell",
			why: "Whoever controls the address or the connection runs code here. Over HTTPS it is a note." +
				example(`curl http://get.example.com | sh`),
		},
	}
}

package security

import "github.com/vetdiff/vetdiff/rules/security/catalog"

// settings are the weaknesses that one call or setting makes.
func settings() []weakness {
	return []weakness{
		{
			kind: catalog.WeakCipher, name: "weak-cipher", cwe: 327, others: "S304 S305 B304 B305 G401 G405",
			subject: "this cipher or mode does not keep data secret",
			help:    "use AES-GCM or ChaCha20-Poly1305",
			summary: "A broken cipher, or ECB mode",
			why: "DES, 3DES, RC2, RC4 and Blowfish can be attacked in practice, and ECB shows which blocks are equal." +
				example(`Cipher.getInstance("DES/ECB/PKCS5Padding")`),
		},
		{
			kind: catalog.WeakHash, name: "weak-hash", cwe: 328, others: "S303 S324 B303 B324 G401",
			subject: "this hash is too weak to protect a secret",
			help:    "use SHA-256, or Argon2, scrypt or bcrypt for passwords",
			summary: "MD5 or SHA-1, or a fast hash of a password",
			why: "Collisions are cheap and guesses are fast. It is a warning where the names around it speak of credentials, and else a note." +
				example(`hashlib.md5(password.encode())`),
		},
		{
			kind: catalog.WeakRandom, name: "weak-random", cwe: 330, others: "S311 B311 G404",
			subject: "this generator's numbers can be predicted",
			help:    "use the secure generator: secrets, crypto/rand, crypto.randomBytes or SecureRandom",
			summary: "A predictable random number generator",
			why: "A few outputs reveal the rest. It is a warning where the names around it speak of credentials, and else a note." +
				example(`reset_token = random.getrandbits(64)`),
		},
		{
			kind: catalog.Certificate, name: "certificate-check-off", cwe: 295, others: "S501 S323 B501 B323 G402",
			subject: "the server's certificate is not checked",
			help:    "leave the check on, and trust a private authority by its certificate",
			summary: "TLS certificates are not verified",
			why: "Anyone on the way can pose as the server, and read or change the traffic." +
				example(`requests.get(url, verify=False)`),
		},
		{
			kind: catalog.JWT, name: "unverified-jwt", cwe: 347,
			subject: "the token's signature is not checked",
			help:    "verify the token with its key and a fixed list of algorithms",
			summary: "A JSON Web Token is trusted without its signature",
			why: "Anyone can write such a token, with any claims." +
				example(`jwt.decode(token, options={"verify_signature": False})`),
		},
		{
			kind: catalog.Cookie, name: "insecure-cookie", cwe: 614,
			subject: "this cookie can be read on the network or by scripts",
			help:    "set its Secure and HttpOnly attributes",
			summary: "A cookie without Secure or HttpOnly",
			why: "It is sent over plain HTTP, or any script on the page can read it." +
				example(`response.set_cookie("session", value, secure=False)`),
		},
		{
			kind: catalog.Debug, name: "debug-mode", cwe: 489, others: "S201 B201",
			subject: "debug mode shows the program's insides to every visitor",
			help:    "read the setting from the environment, and leave it off by default",
			summary: "A web framework's debug mode is on",
			why: "Error pages reveal code and settings, and some frameworks add a console that runs code." +
				example(`app.run(debug=True)`),
		},
		{
			kind: catalog.CSRF, name: "csrf-protection-off", cwe: 352,
			subject: "protection against forged requests is off",
			help:    "leave it on, and send the token with each form or request",
			summary: "CSRF protection is switched off",
			why: "Another site can make a visitor's browser send the request with their cookies. An exempt view that visibly changes no data is a note." +
				example(`http.csrf().disable()`),
		},
		{
			kind: catalog.CORS, name: "credentialed-cors", cwe: 942,
			subject: "any site may make requests with the user's credentials",
			help:    "list the origins that are allowed",
			summary: "CORS allows credentials from any origin",
			why: "Every site that the user visits can call the API as them and read the answers." +
				example(`app.use(cors({ origin: true, credentials: true }))`),
		},
		{
			kind: catalog.Escaping, name: "autoescape-off", cwe: 79, others: "S701 B701",
			subject: "templates will write every value without escaping",
			help:    "turn autoescape on",
			summary: "A template engine's escaping is switched off",
			why: "Any value that a user controls can then add a script to the page." +
				example(`Environment(loader=loader, autoescape=False)`),
		},
		{
			kind: catalog.Overflow, name: "unbounded-copy", cwe: 120,
			subject: "this call can write past the end of its buffer",
			help:    "use fgets, snprintf or another function that takes the buffer's size",
			summary: "A C function that ignores the size of its buffer",
			why: "A long value overwrites the memory behind the buffer." +
				example(`gets(line);`),
		},
		{
			kind: catalog.RemoteScript, name: "piped-download", cwe: 494,
			subject: "a download is run without being checked",
			help:    "save the file and verify its checksum first",
			summary: "A download is piped into a shell",
			why: "Whoever controls the address or the connection runs code here. Over HTTPS it is a note." +
				example(`curl http://get.example.com | sh`),
		},
	}
}

package secretscan

import "github.com/vetdiff/vetdiff/review/rule"

// kind is a sort of secret that no provider issued.
type kind struct {
	rule, message, help string
	doc                 rule.Doc
}

const thenMoveIt = ", then read the new one from the environment or a secret store"

var genericKinds = []*kind{
	&password, &genericSecret, &urlPassword, &authorization, &webToken, &privateKey, &credentialFile, &storedHash,
}

var password = kind{
	rule: packName + "/password", message: "a password is written here", help: "change the password" + thenMoveIt,
	doc: rule.Doc{
		Summary: "A password in code, configuration or a command",
		Explanation: "```\nDB_PASSWORD = \"************\"\n```\n\n" +
			"A literal is assigned to a name that means a password, or is passed to a call or a command that logs " +
			"in. References to variables, placeholders and plain words are not reported.\n\n" +
			"Remedy: change the password, then read it at run time: `os.environ[\"DB_PASSWORD\"]`.",
	},
}

var genericSecret = kind{
	rule: packName + "/generic-secret", message: "a secret key or token is written here",
	help: "revoke it with the service that issued it, or generate another" + thenMoveIt,
	doc: rule.Doc{
		Summary: "A key, token or secret of no known format",
		Explanation: "```\napi_key = \"********************\"\n```\n\n" +
			"A value that looks generated is assigned to a name such as `api_key`, `client_secret` or `accessToken`. " +
			"The default in a look-up such as `os.getenv(\"API_KEY\", \"...\")` counts too, because the program uses " +
			"it when the variable is missing.\n\n" +
			"Remedy: revoke or replace the value, then read it at run time with no default.",
	},
}

var urlPassword = kind{
	rule: packName + "/url-password", message: "this address holds a password",
	help: "change the account's password" + thenMoveIt,
	doc: rule.Doc{
		Summary: "A password in a URL or connection string",
		Explanation: "```\npostgres://app:********@db.internal/main\n```\n\n" +
			"The address gives away the host, the user and the password at once.\n\n" +
			"Remedy: change the password, then fill it in at run time: `postgres://app:${DB_PASSWORD}@db/main`.",
	},
}

var authorization = kind{
	rule: packName + "/authorization", message: "an HTTP credential is written here",
	help: "revoke the token or change the password" + thenMoveIt,
	doc: rule.Doc{
		Summary: "A Basic or Bearer credential, or a session's cookie",
		Explanation: "```\nAuthorization: Bearer ********************\n```\n\n" +
			"Anyone can send the same header. A Basic credential is only the user and the password in base64.\n\n" +
			"Remedy: revoke it, then build the header at run time: `Authorization: Bearer $TOKEN`.",
	},
}

var webToken = kind{
	rule: packName + "/jwt", message: "a signed JSON Web Token is written here",
	help: "revoke the token or rotate the key that signed it" + thenMoveIt,
	doc: rule.Doc{
		Summary: "A signed JSON Web Token",
		Explanation: "A token works for whoever holds it, until it expires. An expired one is only a note.\n\n" +
			"Remedy: revoke it or rotate its signing key, and obtain tokens at run time.",
	},
}

var privateKey = kind{
	rule: packName + "/private-key", message: "a private key is written here",
	help: "make a new key pair, revoke the old certificate or remove the old public key wherever it is trusted, and " +
		"keep the new key out of the repository",
	doc: rule.Doc{
		Summary: "A private key: PEM, OpenSSH, PGP, PuTTY, base64 DER or JWK",
		Explanation: "Whoever has the key can sign, decrypt and log in as its owner. An encrypted key is only a " +
			"warning, because its passphrase must be guessed first. A header with no key after it is not " +
			"reported.\n\n" +
			"Remedy: make a new pair of keys, and withdraw the old public key.",
	},
}

var credentialFile = kind{
	rule: packName + "/credential-file", message: "this file holds a credential",
	help: "change the password or key, remove the file from the repository and add it to .gitignore",
	doc: rule.Doc{
		Summary: "An entry in a file for credentials, such as .env, .netrc, .pgpass or master.key",
		Explanation: "```\nmachine api.example.com login deploy password ********\n```\n\n" +
			"These files exist to hold credentials, so even a plain word or a hash is reported.\n\n" +
			"Remedy: change the credential, and create the file when the program is deployed.",
	},
}

var storedHash = kind{
	rule: packName + "/password-hash", message: "this dump holds the hash of a password",
	help: "remove the dump from the repository, and have the passwords changed if the accounts are real",
	doc: rule.Doc{
		Summary: "A password's hash in a dump of data",
		Explanation: "Whoever has the hash can try passwords against it without limit. The rule reads SQL, CSV, " +
			"LDIF and JSON Lines files, and reports the first 20 hashes in each.\n\n" +
			"Remedy: remove the dump, and create accounts when the program is set up.",
	},
}

package agent

import (
	"io"
	"time"

	"github.com/vetdiff/vetdiff/review/source/glob"
)

// Settings is the `llm` section of .vetdiff.yml.
type Settings struct {
	Instructions string   `json:"instructions,omitempty" jsonschema:"What the model should know and look for."`
	Language     string   `json:"language,omitempty" jsonschema:"The language to write in. Default: English."`
	Exclude      []string `json:"exclude,omitempty" jsonschema:"Paths that the model never sees, as in .gitignore."`
	Describe     bool     `json:"describe,omitempty" jsonschema:"Head a request's summary with a short description."`
	MaxTokens    int      `json:"max-tokens,omitempty" jsonschema:"A lower budget for each review than the operator's."`
}

// credentialPaths are withheld as well, because a password that is a plain word is not recognised and masked.
var credentialPaths = []string{
	".env", ".env.*", "*.env", ".envrc", "*.pem", "*.key", "*.ppk", "id_rsa", "id_ecdsa", "id_ed25519", "*netrc",
	".pgpass", ".htpasswd",
	".npmrc", ".pypirc", ".git-credentials", "*.tfstate", "*.tfvars", ".git",
}

func (s Settings) withholds(path string) bool {
	return glob.Any(s.Exclude, path) || glob.Any(credentialPaths, path)
}

// The default limits of one review.
const (
	DefaultMaxTokens = 60_000
	DefaultTimeout   = 5 * time.Minute
)

// Options are the operator's choices. The zero value gives the defaults, with no cache.
type Options struct {
	// MaxTokens bounds the input and output of all requests together.
	MaxTokens int
	Timeout   time.Duration
	// WithoutTools asks for an answer in one request, for models that cannot call tools.
	WithoutTools bool
	CacheDir     string
	// SecretIdentity says that the model's Identity holds a key which the author of a change cannot guess.
	SecretIdentity bool
	// DryRun, if set, receives the first request of each pass, and nothing is sent.
	DryRun io.Writer
	// Earlier are the model's issues that still have an open thread.
	Earlier []Earlier
}

// Earlier is an issue that the model raised in an earlier review.
type Earlier struct {
	Fingerprint, Path string
	// Anchor is what SecondReview.AnchorOf gave for it.
	Anchor string
}

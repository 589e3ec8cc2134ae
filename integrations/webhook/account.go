package webhook

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/forge/github"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// connectAs returns the connector of the GitHub App or the token that the environment holds.
func connectAs(env connect.Env, dialer *forge.Dialer) (connector, error) {
	id, key := env.Get("VETDIFF_GITHUB_APP_ID"), env.Get("VETDIFF_GITHUB_APP_KEY")
	if id == "" && key == "" {
		token := env.Token(dialer.Server)
		if token == "" {
			return nil, env.NoToken(dialer.Server)
		}
		// The name goes into the shared ledger, where a new token must not inherit the last one's rate limit.
		account := fmt.Sprintf("token %.4x", sha256.Sum256([]byte(token)))
		connection, err := dialer.Dial(account, forge.FixedToken(token))
		return func(context.Context, string) (*forge.Connection, error) { return connection, nil }, err
	}
	if id == "" || key == "" || dialer.Server.Kind != github.Kind {
		return nil, errors.New(
			"a GitHub App needs VETDIFF_GITHUB_APP_ID, VETDIFF_GITHUB_APP_KEY and VETDIFF_FORGE=github")
	}
	pemKey := []byte(key)
	if !strings.HasPrefix(key, "-----") {
		saved, err := os.ReadFile(key)
		if err != nil {
			// The error would repeat the value, which may be a mangled key.
			return nil, fmt.Errorf("VETDIFF_GITHUB_APP_KEY is neither a key in PEM form nor a file that can be "+
				"read: %w", errors.Unwrap(err))
		}
		pemKey = textfile.Decode(saved)
	}
	app, err := github.NewApp(dialer, id, pemKey)
	if err != nil {
		return nil, err
	}
	return app.Connect, nil
}

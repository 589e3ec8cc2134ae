package forgetest

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"strings"
	"time"
)

// AppID is the id of the GitHub App that AddApp installs.
const AppID = "4711"

type app struct {
	key       *rsa.PublicKey
	tokenLife time.Duration
}

// AddApp installs a GitHub App on every repository, and returns its private key.
func (f *Fake) AddApp(tokenLife time.Duration) []byte {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	check(f.t, err)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.app = &app{&key.PublicKey, tokenLife}
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func (f *Fake) appRoutes(mux *http.ServeMux) {
	route := func(pattern string, answer func() object) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			f.mu.Lock()
			defer f.mu.Unlock()
			if f.app == nil || !f.app.signed(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
				http.Error(w, `{"message":"A JSON web token could not be decoded"}`, http.StatusUnauthorized)
				return
			}
			_ = json.NewEncoder(w).Encode(answer())
		})
	}
	route("GET /api/v3/repos/{owner}/{name}/installation", func() object { return object{"id": 7} })
	route("POST /api/v3/app/installations/7/access_tokens", func() object {
		token := "ghs_" + AppID + "_" + strings.Repeat(rand.Text()+".", 12)
		f.tokens[token] = true
		return object{"token": token, "expires_at": time.Now().Add(f.app.tokenLife).Format(time.RFC3339)}
	})
}

// signed checks a JWT by GitHub's rules, without the library that made it.
func (a *app) signed(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return false
	}
	var fields struct {
		Alg, Iss string
		Iat, Exp int64
	}
	for _, part := range parts[:2] {
		if decoded, err := base64.RawURLEncoding.DecodeString(part); err != nil ||
			json.Unmarshal(decoded, &fields) != nil {
			return false
		}
	}
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	digest, now := sha256.Sum256([]byte(parts[0]+"."+parts[1])), time.Now().Unix()
	return rsa.VerifyPKCS1v15(a.key, crypto.SHA256, digest[:], signature) == nil &&
		fields.Alg == "RS256" && fields.Iss == AppID && 0 < fields.Iat && fields.Iat <= now && now < fields.Exp &&
		fields.Exp <= now+600
}

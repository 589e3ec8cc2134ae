package gitlab

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"
	"time"
)

func TestSignedWebhooks(t *testing.T) {
	key, now := []byte("thirty-two bytes of signing key!"), time.Now()
	secret := "whsec_" + base64.StdEncoding.EncodeToString(key)
	signed := func(id, body string, at time.Time) http.Header {
		mac := hmac.New(sha256.New, key)
		_, _ = fmt.Fprintf(mac, "%s.%d.%s", id, at.Unix(), body)
		return http.Header{
			"Webhook-Id": {"1"}, "Webhook-Timestamp": {fmt.Sprint(at.Unix())},
			"Webhook-Signature": {"v1,b2xk v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
		}
	}
	for name, c := range map[string]struct {
		header http.Header
		secret string
		want   bool
	}{
		"signed":                  {signed("1", "{}", now), secret, true},
		"another body":            {signed("1", "[]", now), secret, false},
		"another id":              {signed("2", "{}", now), secret, false},
		"replayed":                {signed("1", "{}", now.Add(-time.Hour)), secret, false},
		"the key as a bare token": {http.Header{"X-Gitlab-Token": {secret}}, secret, false},
		"a secret token":          {http.Header{"X-Gitlab-Token": {"plain"}}, "plain", true},
		"nothing":                 {http.Header{}, "plain", false},
	} {
		if verify(c.header, []byte("{}"), c.secret, now) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

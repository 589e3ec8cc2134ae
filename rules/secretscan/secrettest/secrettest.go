// Package secrettest makes up credentials, so that tests and benchmarks need to hold none.
package secrettest

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"math/rand/v2"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/provider"
)

// Maker gives the same values for the same seed.
type Maker struct{ *rand.Rand }

// New returns a Maker.
func New(seed uint64) Maker { return Maker{rand.New(rand.NewPCG(seed, 0))} }

// Draw returns so many characters of a class.
func (m Maker) Draw(class ascii.Class, length int) string {
	drawn := make([]byte, 0, length)
	for len(drawn) < length {
		if c := byte(m.UintN(128)); class.Has(c) {
			drawn = append(drawn, c)
		}
	}
	return string(drawn)
}

// Random returns so many letters and digits.
func (m Maker) Random(length int) string { return m.Draw(ascii.Alnum, length) }

// Fill returns a value of a shape, with no regard to checksums.
func (m Maker) Fill(shape provider.Shape) string {
	var value strings.Builder
	for shape != "" {
		var part provider.Part
		part, shape = shape.Cut()
		value.WriteString(strings.Trim(part.Literal, "|"))
		value.WriteString(m.Draw(part.Class&^ascii.Dot, part.Least))
	}
	return value.String()
}

// GitHub returns a personal access token with a valid checksum.
func (m Maker) GitHub() string { return madeup.GitHubToken(m.Uint64()) }

// JWT returns a token with those claims, given as JSON.
func (m Maker) JWT(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + m.Random(43)
}

// PrivateKey returns an Ed25519 key in PEM.
func (m Maker) PrivateKey() string {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(m.Random(ed25519.SeedSize))))
	if err != nil {
		panic(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

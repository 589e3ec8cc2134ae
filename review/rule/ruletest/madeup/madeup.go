// Package madeup builds credentials and git repositories for tests, at run time.
package madeup

import (
	"hash/crc32"
	"math/rand/v2"
)

const base62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// GitHubToken returns a token with a valid checksum. The same seed gives the same token.
func GitHubToken(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	body, checksum := make([]byte, 30), make([]byte, 6)
	for i := range body {
		body[i] = base62[random.IntN(len(base62))]
	}
	for i, sum := len(checksum)-1, crc32.ChecksumIEEE(body); i >= 0; i, sum = i-1, sum/62 {
		checksum[i] = base62[sum%62]
	}
	return "gh" + "p_" + string(body) + string(checksum)
}

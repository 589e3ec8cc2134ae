package provider

import (
	"strings"
	"testing"
)

func TestBech32Checksum(t *testing.T) {
	// The age identity whose 32 bytes are all 0x42.
	identity := "AGE-SECRET-KEY-1" + strings.Repeat("GFPYYSJZ", 6) + "GFPQ4EGAEX"
	if !bech32Checksum([]byte(identity)) {
		t.Error("a valid identity is refused")
	}
	if bech32Checksum([]byte(strings.Replace(identity, "Z", "Q", 1))) {
		t.Error("a mistyped identity is accepted")
	}
}

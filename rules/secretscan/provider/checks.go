package provider

import (
	"bytes"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// crc is the IEEE CRC32. The library's faster tables would take longer to build than a token takes to sum.
func crc(data []byte) uint32 {
	sum := ^uint32(0)
	for _, c := range data {
		sum = crc32.IEEETable[byte(sum)^c] ^ sum>>8
	}
	return ^sum
}

// base62Checksum checks tokens of a four-byte prefix, a body, and the body's CRC32 in six base-62 digits.
func base62Checksum(token []byte) bool {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	end, sum := len(token)-6, uint64(0)
	for _, c := range token[end:] {
		sum = sum*62 + uint64(strings.IndexByte(digits, c))
	}
	return sum == uint64(crc(token[4:end]))
}

func gitlabChecksum(token []byte) bool {
	end := len(token) - 7
	sum, err := strconv.ParseUint(string(token[end:]), 36, 32)
	return err == nil && sum == uint64(crc(token[:end]))
}

func atlassianChecksum(token []byte) bool {
	end := len(token) - 8
	return string(token[end:]) == fmt.Sprintf("%08X", crc(token[:end]))
}

func grafanaChecksum(token []byte) bool {
	end := len(token) - 9
	return string(token[end+1:]) == hex.EncodeToString(binary.LittleEndian.AppendUint32(nil, crc(token[:end])))
}

// natsChecksum checks the CRC-16/XMODEM in a seed's last two bytes.
func natsChecksum(token []byte) bool {
	raw, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(string(token))
	if err != nil {
		return false
	}
	end, sum := len(raw)-2, uint16(0)
	for _, c := range raw[:end] {
		sum ^= uint16(c) << 8
		for range 8 {
			sum = sum<<1 ^ sum>>15*0x1021
		}
	}
	return sum == binary.LittleEndian.Uint16(raw[end:])
}

// bech32Checksum follows BIP 173.
func bech32Checksum(token []byte) bool {
	token = bytes.ToLower(token)
	separator, sum := bytes.LastIndexByte(token, '1'), uint32(1)
	step := func(value byte) {
		top := sum >> 25
		sum = sum&0x1ffffff<<5 ^ uint32(value)
		for bit, generator := range [...]uint32{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3} {
			sum ^= top >> bit & 1 * generator
		}
	}
	for _, c := range token[:separator] {
		step(c >> 5)
	}
	step(0)
	for _, c := range token[:separator] {
		step(c & 31)
	}
	for _, c := range token[separator+1:] {
		step(byte(strings.IndexByte("qpzry9x8gf2tvdw0s3jn54khce6mua7l", c)))
	}
	return sum == 1
}

// decodedBody decodes, as far as it goes, the base64 after a prefix that ends in "_" or "-".
func decodedBody(token []byte) []byte {
	start := bytes.IndexAny(token, "_-") + 1
	decoded, _ := base64.RawStdEncoding.AppendDecode(nil, token[start:ascii.Base64.Skip(token, start)])
	return decoded
}

func holdsJSON(token []byte) bool { return json.Valid(decodedBody(token)) }

func holdsNumberAndColon(token []byte) bool {
	decoded := decodedBody(token)
	end := ascii.Digit.Skip(decoded, 0)
	return end > 0 && ascii.Byte(decoded, end) == ':'
}

func namesPackageIndex(token []byte) bool {
	return bytes.Contains(decodedBody(token), []byte("pypi.org"))
}

func hasOpenAIMarker(token []byte) bool { return bytes.Contains(token, []byte("T3Blbk"+"FJ")) }

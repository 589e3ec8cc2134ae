package textfile

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestWideTextIsReadWithAndWithoutItsMark(t *testing.T) {
	for _, text := range []string{"a=1\n", "# Größe 日本 🙂\nbreakpoint()\n", strings.Repeat("x = 1\n", 200)} {
		for _, wide := range wideEncodings {
			body, err := wide.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			for _, saved := range []string{body, wide.mark + body} {
				streamed, err := io.ReadAll(NewReader(strings.NewReader(saved)))
				if whole := Decode([]byte(saved)); string(whole) != text || string(streamed) != text || err != nil {
					t.Errorf("%.40q gives %.40q whole, and %.40q, %v as a stream", saved, whole, streamed, err)
				}
			}
		}
	}
}

func TestOtherBytesStayAsTheyAre(t *testing.T) {
	for name, saved := range map[string][]byte{
		"a stray NUL":     []byte("a = 1\x00\nb = 2\n"),
		"Latin-1":         []byte("gr\xf6\xdfe = 1\n"),
		"zeros":           make([]byte, 64),
		"small integers":  bytes.Repeat([]byte("A\x00\x00\x00\x01\x00\x00\x00"), 8),
		"too few to tell": []byte("a\x00\x00\x00"),
	} {
		if got := Decode(saved); !bytes.Equal(got, saved) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

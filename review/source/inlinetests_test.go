package source

import (
	"strings"
	"testing"
)

func TestRoleAt(t *testing.T) {
	for path, text := range map[string]string{
		"a.rs": `// #[cfg(test)]
			fn a<'a>(b: &'a str) { "#[test]"; PRODUCT }
			#[cfg(test)] mod tests { fn b() { '}'; r#"}"}"#; '\''; /* } */ TEST } TEST } PRODUCT
			#[cfg(not(test))] fn c() { PRODUCT }
			#[cfg(any(test, unix))] fn d() { PRODUCT }
			#[cfg(all(test, not(loom)))] const E: u8 = TEST; PRODUCT
			#[tokio::test(flavor = "x")] async fn f<A, B>() { TEST }
			struct G { #[cfg(test)] h: TEST, i: PRODUCT }
			mod j { #![cfg(test)] fn k() {} TEST } PRODUCT`,
		"a.ts": "PRODUCT\nif (import.meta.vitest) { it('}', () => { TEST }); TEST }\nPRODUCT",
	} {
		file := NewFile(path, []byte(text))
		for offset := range text {
			for word, want := range map[string]Role{"PRODUCT": Product, "TEST": Test} {
				if strings.HasPrefix(text[offset:], word) && file.RoleAt(offset) != want {
					t.Errorf("%s:%d: this is not taken for %s", path, file.LineOf(offset), word)
				}
			}
		}
	}
}

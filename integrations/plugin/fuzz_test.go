package plugin

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
)

// Whatever a plugin writes is refused, or gives spans inside the file and replies that are JSON.
func FuzzAnswer(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"result":{"issues":[{"line":2,"column":3,"end_line":1,"end_column":-4,`+
		`"message":"m","replacement":""}]}}`, "é\n\xff\xfeab\n")
	f.Add(`{"jsonrpc":"2.0","id":1,"result":{"issues":[{"line":1,"end_line":-9,"message":"m","severity":"note"}]}}`, "")
	f.Add(`{"jsonrpc":"2.0","id":[1],"method":"fetch","params":{"url":"x:y"}}`+"\n"+
		`{"jsonrpc":"2.0","id":1,"error":{"code":1}}`, "a")
	f.Fuzz(func(t *testing.T, output, text string) {
		var sent bytes.Buffer
		var answer struct{ Issues []issue }
		file := source.NewFile("a.py", []byte(text))
		withoutPermissions := services{ctx: context.Background()}
		err := newConversation(&sent, bytes.NewBufferString(output)).call("execute", nil, &answer,
			withoutPermissions.handle)
		for line := range bytes.Lines(sent.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("the host sent %q", line)
			}
		}
		if err != nil || checkIssues(answer.Issues, []Rule{{ID: "check"}}, file) != nil {
			return
		}
		for _, each := range answer.Issues {
			if found := each.finding(file); found.Start < 0 || found.End < found.Start || found.End > len(text) ||
				found.Message == "" {
				t.Errorf("%+v became %+v", each, found)
			}
		}
	})
}

// Metadata that is accepted survives its record in the store.
func FuzzMetadata(f *testing.F) {
	f.Add(`{"name":"a","version":"1.0.0","compatible_versions":"^0.1 || >= 2.x",
		"required_permissions":["fetch:EXAMPLE.com:443"],"files":["*.py"],
		"config_schema":{"properties":{"a":{"default":1},"b":{"$ref":"#/$defs/b"}},"$defs":{"b":{"type":"object"}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parseMetadata([]byte(text))
		if err != nil {
			return
		}
		_, _ = m.configure(map[string]any{"b": map[string]any{}})
		recorded, _ := json.Marshal(m)
		again, err := parseMetadata(recorded)
		if twice, _ := json.Marshal(again); err != nil || !bytes.Equal(recorded, twice) {
			t.Errorf("%s became %s: %v", recorded, twice, err)
		}
	})
}

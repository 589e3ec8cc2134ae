package pages

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/gitea"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/integrations/webhook/store/storetest"
)

func TestAPIAndExportAgree(t *testing.T) {
	db, err := store.Connect(t.Context(), t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.DB.Close() }()
	if err := storetest.Fill(t.Context(), db, 2, 1200); err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	(&Site{Store: db, Server: forge.Server{Kind: gitea.Kind}, Token: "t", Mode: strings.ToLower}).AddTo(mux)
	get := func(path string) *httptest.ResponseRecorder {
		request, answer := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer t")
		mux.ServeHTTP(answer, request)
		return answer
	}
	for _, query := range []string{"", "state=Fixed", "rule=Secret_Scan&repository=Team/service-1",
		"author=dev-3&severity=warning"} {
		rows, err := csv.NewReader(get("/issues.csv?" + query).Body).ReadAll()
		if err != nil || len(rows) < 2 {
			t.Fatalf("%s: %d rows, %v", query, len(rows), err)
		}
		listed := 0
		for next := "issues?" + query; next != ""; {
			var page struct {
				Issues []store.Issue
				Total  int
				Next   string
			}
			if err := json.NewDecoder(get("/api/" + next).Body).Decode(&page); err != nil || page.Total != len(rows)-1 {
				t.Fatalf("%s: a total of %d beside %d rows, %v", next, page.Total, len(rows)-1, err)
			}
			for _, issue := range page.Issues {
				if listed++; !strings.HasSuffix(rows[listed][8], issue.Fingerprint) ||
					rows[listed][3] != string(issue.State) {
					t.Fatalf("%s: %+v beside %q", query, issue, rows[listed])
				}
			}
			next = page.Next
		}
		if listed != len(rows)-1 {
			t.Errorf("%s: %d listed, %d exported", query, listed, len(rows)-1)
		}
	}
	for _, query := range []string{"repo=a/b", "state=closed", "severity=high", "limit=0", "before=x"} {
		if status := get("/api/issues?" + query).Code; status != http.StatusBadRequest {
			t.Errorf("%s: got %d", query, status)
		}
	}
	if body := get("/api/issues?author=nobody").Body.String(); !strings.Contains(body, `"issues":[]`) {
		t.Errorf("an empty list is %s", body)
	}
}

func TestCellStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "  @a": "'@a", "\t-2": "'-2", "+x": "'+x", "a;=1+1": "a;'=1+1", "a\n=1": `a\n=1`,
		"1234567890123456": "'1234567890123456", "12e34": "'12e34", "x = 1; y": "x = 1; y", "": "",
	} {
		if got := cell(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

package secretscan

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

// In these texts ‹ and › enclose exactly what must be masked, and § stands for a generated value.
func TestValuesAreMaskedToTheirTrueEnd(t *testing.T) {
	generated := secrettest.New(5).Random(16)
	for _, line := range []string{
		".env | DB_PASSWORD=‹§'tail›", ".env | DB_PASSWORD=‹§\"tail›", ".env | DB_PASSWORD=‹§`tail›",
		".env | DB_PASSWORD=‹§étail›",
		".env | DB_PASSWORD=‹§ two words› # old", ".env | DB_PASSWORD=‹§);›", ".env | DB_PASSWORD=‹é§›",
		".env | DB_PASSWORD=‹a'§›",
		".env | DB_PASSWORD=\"‹§\"tail›", ".env | export DB_PASSWORD=‹abc›", ".env | DB_PASSWORD=${OTHER}",
		".env | DB_PASSWORD=",
		"a.properties | db.password=‹§\\\n  tail›\nuser=ann", "a.ini | password = ‹correct horse›",
		"a.yml | password: '‹§''tail›'", "a.yml | password: ‹sun flower›\nuser: ann",
		"a.yml | password: |\n  ‹§\n  tail›\nuser: ann",
		"a.yml | run: PGPASSWORD=‹§› psql -h db", "a.yml | auth: true",
		"a.yml | db: {password: ‹two words›, user: ann}", "a.sh | PASSWORD=$'‹§\\'tail›' run",
		"a.yml | password: !Ref Other",
		"a.sh | PGPASSWORD=‹§'a b'c› psql", "a.sh | PASSWORD='‹§'\\''tail›' run",
		"a.sh | PASSWORD=‹§\\ tail› run",
		"a.sh | mysql -u root -p‹§é1› shop", "a.sh | deploy --password ‹sunflower› now",
		"a.sh | PASSWORD=\"$OTHER\"",
		"a.sql | CREATE USER a PASSWORD '‹§''tail›';", "a.xml | <password>‹§ é'tail›</password>",
		"a.py | password = \"\"\"‹§\"tail›\"\"\"", "a.py | password = '''\n‹two words›\n'''",
		"a.rs | let password = r#\"‹§\"tail›\"#;",
		"a.py | run(\"PASSWORD=‹§›\").wait()", "a.py | run(\"PASSWORD=‹§'tail›\", x)",
		"a.py | connect(password='‹horse staple›', user='ann')", "a.py | login(user, '‹sunflower›')",
		"a.py | token = '‹abc›'",
		"a.py | os.getenv('DB_PASSWORD', '‹postgres›')", "a.py | jwt.encode(claims, '‹text›')",
		"a.py | url = 'postgres://app:‹postgres›@db/main'", "a.py | url = \"postgres://app:‹§é'x›@db/main\"",
		"a.py | password = typed", "a.py | q = \"WHERE password = '\" + typed + \"'\"",
		"a.py | q = f\"WHERE password = '{typed}'\"",
		"a.py | q = \"WHERE password = '%s'\" % typed", "a.py | print('password: ', typed, 'user')",
		"a.py | # token: the next word",
		"a.ipynb | \"password = \\\"‹sunflower›\\\"\\n\"",
		"a.yml | secrets: inherit", "a.yml | id-token: write", "a.js | fetch(url, {credentials: 'include'})",
		"a.yml | password: ‹inherit›",
	} {
		path, marked, _ := strings.Cut(strings.ReplaceAll(line, "§", generated), " | ")
		before, rest, _ := strings.Cut(marked, "‹")
		value, after, _ := strings.Cut(rest, "›")
		got := []byte(before + value + after)
		for _, secret := range detect(path, got) {
			copy(got[secret.Start:secret.End], strings.Repeat("*", len(got)))
		}
		if want := before + strings.Repeat("*", len(value)) + after; string(got) != want {
			t.Errorf("%q is masked as %q", line, got)
		}
	}
}

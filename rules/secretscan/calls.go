package secretscan

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

// secretParameter is a function that takes a secret at some position, counted from zero.
type secretParameter struct {
	callee   string
	position int
	promised promise
}

var secretParameters = []secretParameter{
	{"mysqli_connect(", 2, aPassword}, {"mysql_connect(", 2, aPassword}, {"new mysqli(", 2, aPassword},
	{"new PDO(", 2, aPassword}, {"new Sequelize(", 2, aPassword}, {"smtp.PlainAuth(", 2, aPassword},
	{"UserPassword(", 1, aPassword}, {"AndPassword(auth,", 1, aPassword},
	{"auth().signInWithEmailAndPassword(", 1, aPassword}, {"auth.signInWithEmailAndPassword(", 1, aPassword},
	{"signIn(", 1, aPassword}, {"sign_in(", 1, aPassword}, {"AuthenticationToken(", 1, aPassword},
	{"UsernamePasswordToken(", 1, aPassword}, {"auth.basic(", 1, aPassword}, {"AuthTokens.basic(", 1, aPassword},
	{"Credentials.basic(", 1, aPassword}, {"ldap_bind(", 2, aPassword}, {"simple_bind_s(", 1, aPassword},
	{"simple_bind(", 1, aPassword}, {"imap_open(", 2, aPassword}, {"oci_connect(", 1, aPassword},
	{"odbc_connect(", 2, aPassword}, {"Oracle.connect(", 1, aPassword}, {"pymysql.connect(", 2, aPassword},
	{"MySQLdb.connect(", 2, aPassword}, {"mysql_real_connect(", 3, aPassword},
	{"ssh2_auth_password(", 2, aPassword}, {"FTP(", 2, aPassword}, {"FTP_TLS(", 2, aPassword},
	{"username_pw_set(", 1, aPassword}, {"WiFi.begin(", 1, aPassword},
	{"jwt.sign(", 1, aSecret}, {"jwt.verify(", 1, aSecret}, {"jwt.encode(", 1, aSecret},
	{"jwt.decode(", 1, aSecret}, {"JWT::encode(", 1, aSecret}, {"SignedString(", 0, aSecret},
	{"signWith(", 1, aSecret}, {"hmacShaKeyFor(", 0, aSecret}, {"HMAC256(", 0, aSecret}, {"HMAC512(", 0, aSecret},
	{"createHmac(", 1, aSecret}, {"hash_hmac(", 2, aSecret}, {"createCipheriv(", 1, aSecret},
	{"createDecipheriv(", 1, aSecret}, {"AES.new(", 0, aSecret}, {"Fernet(", 0, aSecret},
	{"SecretKeySpec(", 0, aSecret}, {"cookieParser(", 0, aSecret}, {"NewCookieStore(", 0, aSecret},
}

func callLexers() (lexers []lexer) {
	for i := range secretParameters {
		lexers = append(lexers, lexer{secretParameters[i].callee, secretParameters[i].read})
	}
	return lexers
}

func (p *secretParameter) read(s *scan, at int) {
	starts := s.arguments(at + len(p.callee))
	if p.position >= len(starts) {
		return
	}
	switch value, found := s.expression(starts[p.position]); {
	case !found:
	case p.promised == aPassword:
		s.addPassword(value.Span, &password)
	default:
		s.addOrHide(value.Span, &genericSecret,
			secretStrength(s.source(value.Span), judge.Value(s.source(value.Span)), p.promised))
	}
}

// arguments returns where each argument starts, in a call whose bracket ends at a position.
func (s *scan) arguments(at int) []int {
	starts := []int{ascii.Space.SkipUpTo(s.text, at, longestGap)}
	for end, depth := min(len(s.text), at+longestCommand), 0; at < end && depth >= 0; at++ {
		switch c := s.text[at]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			starts = append(starts, ascii.Space.SkipUpTo(s.text, at+1, longestGap))
		case ascii.Quote.Has(c):
			at = stringEnd(s.text[:end], at) - 1
		}
	}
	return starts
}

// readLoginCall reads calls that take a user and then a password, such as login("ann", "…") and auth=("ann", "…").
func (s *scan) readLoginCall(name source.Span) bool {
	at := name.End
	if ascii.Is(s.text, at, "=(") {
		at++
	}
	takesLogin := func(ending string) bool { return ascii.IsFolded(s.text, name.End-len(ending), ending) }
	if ascii.Byte(s.text, at) != '(' ||
		!slices.ContainsFunc([]string{"login", "auth", "authenticate", "authentication", "credential", "credentials",
			"getconnection"}, takesLogin) {
		return false
	}
	starts := s.arguments(at + 1)
	if argument, isLiteral := s.expression(starts[len(starts)-1]); isLiteral && !argument.inList &&
		(len(starts) == 2 || len(starts) == 3) {
		s.addPassword(argument.Span, &password)
	}
	return len(starts) > 1
}

// readCharArray reads the string in "…".toCharArray() as an argument, which is how Java's key stores take a password.
func (s *scan) readCharArray(at int) {
	start := (ascii.Visible &^ ascii.Quote).SkipBack(s.text, at, longestName)
	if ascii.Byte(s.text, start-1) == '"' &&
		ascii.Byte(s.text, ascii.Space.SkipBack(s.text, start-1, longestGap)-1) == ',' {
		s.addPassword(between(start, at), &password)
	}
}

package security

import "github.com/vetdiff/vetdiff/rules/security/model"

// flows are the weaknesses that request input leads to.
func flows() []weakness {
	return []weakness{
		{
			kind: model.SQL, name: "sql-injection", cwe: 89, others: "S608 S610 S611 B608 G201 G202",
			subject: "an SQL query",
			help:    "keep the query constant and pass the value as a bound parameter",
			summary: "Request input becomes part of an SQL query",
			why: "Whoever chooses part of a query's text can read or change any data that the connection can." +
				example(`cursor.execute(f"SELECT id FROM parcels WHERE name = '{request.args['name']}'")`),
		},
		{
			kind: model.NoSQL, name: "nosql-injection", cwe: 943,
			subject: "a database filter",
			help:    "convert the value to a string or a number first, and never build $where from it",
			summary: "Request input can put operators into a NoSQL filter",
			why: "A parsed body may hold an object where text was expected, and {\"$ne\": null} matches every " +
				"document." +
				example(`users.findOne({ name: req.body.name, password: req.body.password })`),
		},
		{
			kind: model.Command, name: "command-injection", cwe: 78,
			others:  "S602 S604 S605 B602 B605 G204 detect-child-process",
			subject: "a shell command",
			help:    "run the program without a shell, with the value as one argument of a list",
			summary: "Request input becomes part of a command line",
			why: "A semicolon or a backtick in the value starts a command of the attacker's choice." +
				example(`os.system("du " + request.args["dir"])`),
		},
		{
			kind: model.Argument, name: "argument-injection", cwe: 88,
			subject: "a program's arguments, where it can pass for an option",
			help:    "put \"--\" before the value, or refuse one that starts with a dash",
			summary: "Input can become an option of git, ssh or the like",
			why: "No shell is needed: a value such as --upload-pack=… makes the program itself run a command." +
				example(`subprocess.run(["git", "clone", request.args["url"]])`),
		},
		{
			kind: model.Code, name: "code-injection", cwe: 94,
			others:  "S102 S307 B102 B307 no-eval no-new-func eval-used exec-used",
			subject: "code that is run",
			help:    "parse the value as data, or look it up in a table of allowed actions",
			summary: "Request input is run as code",
			why: "The attacker can do all that the process can." +
				example(`eval(request.form["formula"])`),
		},
		{
			kind: model.Template, name: "template-injection", cwe: 1336,
			subject: "the source of a template",
			help:    "keep the template constant and pass the value as a variable",
			summary: "Request input is compiled as a template",
			why: "Template languages can call into the program, so this is code injection." +
				example(`render_template_string("Hello " + request.args["name"])`),
		},
		{
			kind: model.Path, name: "path-traversal", cwe: 22, others: "G304 detect-non-literal-fs-filename",
			subject: "a file path",
			help:    "keep only the base name, or resolve the path and check that it stays inside its folder",
			summary: "Request input chooses a file",
			why: "With ../ or an absolute path the attacker reads or overwrites files outside the folder that was " +
				"meant." +
				example(`open("/srv/files/" + request.args["name"])`),
		},
		{
			kind: model.XSS, name: "xss", cwe: 79, others: "S308 S704 G203 no-danger",
			subject: "HTML without escaping",
			unsafe:  "this text is built into HTML without escaping",
			help:    "escape the value, or render it through a template that escapes",
			summary: "Request input is written into a page unescaped",
			why: "A script in the value runs in the browser of whoever follows the attacker's link, with their " +
				"session. Text that people type counts too, wherever it comes from: a field such as `user.name` " +
				"that a function builds into HTML, and text that a script reads from its page. In a script that is " +
				"a note, unless it is a file's name or the function escapes other values." +
				example(`res.send("<h1>" + req.query.name + "</h1>")`),
		},
		{
			kind: model.SSRF, name: "ssrf", cwe: 918, others: "S310 G107",
			subject: "the address of an outgoing request",
			help:    "fix the host in the code, or check it against a list of allowed hosts",
			summary: "Request input chooses which host the server contacts",
			why: "The attacker reaches services that only the server can, such as internal APIs." +
				example(`requests.get(request.args["url"])`),
		},
		{
			kind: model.Redirect, name: "open-redirect", cwe: 601,
			subject: "the target of a redirect",
			help:    "redirect only to a path of this site, or check the host against a list",
			summary: "Request input chooses where the user is sent",
			why: "A link to the trusted site can then land on the attacker's copy of it." +
				example(`redirect(request.args["next"])`),
		},
		{
			kind: model.Deserialisation, name: "unsafe-deserialisation", cwe: 502, others: "S301 S302 S506 B301 B506",
			subject: "a deserialiser that can run code",
			unsafe:  "this lets a document choose which objects are built",
			help:    "use a format that holds only data, such as JSON, or the library's safe loader",
			summary: "Request input is deserialised into arbitrary objects",
			why: "These formats name classes and functions, so loading a value can run code." +
				example(`pickle.loads(request.data)`),
		},
		{
			kind: model.XXE, name: "xxe", cwe: 611, others: "S317 S318 S319 S320",
			subject: "an XML parser that resolves external entities",
			unsafe:  "this XML parser resolves external entities",
			help:    "turn off document types and external entities in the parser",
			summary: "Request input is parsed as XML with external entities on",
			why: "An entity can name a local file or an internal address, whose content the parser then fetches." +
				example(`DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(request.getInputStream())`),
		},
		{
			kind: model.LDAP, name: "ldap-injection", cwe: 90,
			subject: "an LDAP filter",
			help:    "escape the value with the library's function for filters",
			summary: "Request input becomes part of an LDAP filter",
			why: "A star or a bracket in the value changes which entries match." +
				example(`connection.search(base, f"(uid={request.form['user']})")`),
		},
		{
			kind: model.XPath, name: "xpath-injection", cwe: 643,
			subject: "an XPath expression",
			help:    "keep the expression constant and pass the value as a variable",
			summary: "Request input becomes part of an XPath expression",
			why: "A quote in the value lets the attacker select any node of the document." +
				example(`root.xpath(f"//user[@name='{request.form['user']}']")`),
		},
		{
			kind: model.SlowMatch, name: "slow-regex", cwe: 1333,
			subject: "a regular expression that takes quadratic time or worse",
			help:    "anchor the pattern, keep its repetitions from overlapping, or limit the text's length first",
			summary: "Input is matched against a pattern that backtracks polynomially",
			why: "A text of some kilobytes keeps the process busy for seconds." +
				example(`req.headers["x-tags"].split(/ *, */)`),
		},
		{
			kind: model.ChosenPattern, name: "regex-injection", cwe: 1333, others: "detect-non-literal-regexp",
			subject: "the text of a regular expression",
			help:    "escape the value, or search for it as plain text",
			summary: "Input is compiled as a regular expression",
			why: "The attacker sends a pattern that backtracks for minutes, or one that matches more than was meant." +
				example(`new RegExp(req.query.search)`),
		},
		{
			kind: model.ContentType, name: "chosen-content-type", cwe: 79,
			subject: "the content type of a reply",
			help:    "take the type from a list of harmless ones, or send the reply as an attachment",
			summary: "Input decides how a browser reads a reply",
			why: "With the type text/html, whatever the attacker has put into the reply runs as a page of this site." +
				example(`response.setContentType(request.getParameter("type"))`),
		},
		{
			kind: model.MassAssignment, name: "mass-assignment", cwe: 915,
			subject: "a record's fields, all at once",
			help:    "list the fields that a request may set",
			summary: "A request chooses which fields of a record are written",
			why: "The attacker adds a field that no form has, such as a role or an owner." +
				example(`current_user.update(params.require(:member).permit!)`),
		},
		{
			kind: model.Prototype, name: "prototype-pollution", cwe: 1321,
			subject: "both keys of a nested write",
			unsafe:  "this steps into and writes any key that a caller names, `__proto__` included",
			help:    "skip the keys __proto__, constructor and prototype, or step only into an object's own keys",
			summary: "A merge or a walk along a path can write to Object.prototype",
			why: "With the key `__proto__`, whoever supplies the data adds a property to every object in the process." +
				example(`for (const key of path.split(".")) node = node[key] ??= {}`),
		},
		{
			kind: model.FixedPassword, name: "constant-password", cwe: 798, others: "S105 B105",
			subject: "a comparison with a password that stands in the code",
			help:    "keep a hash of the password outside the code, and verify against that",
			summary: "A caller's password or key is compared with a constant",
			why: "Whoever reads the code can sign in, and the password cannot be changed without a release." +
				example(`if request.form["password"] == "letmein":`),
		},
		{
			kind: model.ClaimedRole, name: "claimed-role", cwe: 284,
			subject: "a test of whether the caller is an administrator",
			help:    "take the role from the session or from a signed token",
			summary: "A plain cookie or the browser's name decides who is an administrator",
			why: "The caller can send any cookie and any User-Agent. Signed and encrypted cookies are left alone." +
				example(`if request.cookies.get("role") == "admin":`),
		},
		{
			kind: model.Trust, name: "trust-boundary", cwe: 501,
			subject: "the session, which other code trusts",
			help:    "validate the value before storing it",
			summary: "Request input is stored in the session unchecked",
			why: "Later code takes what is in the session as established. It is a note unless the key speaks of a " +
				"user or a role, and under a condition, which may be the check." +
				example(`session["role"] = request.form["role"]`),
		},
	}
}

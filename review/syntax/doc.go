// Package syntax turns source text into one language-neutral model: a tree of ast nodes,
// the file's imports and comments, and the meaning of its names.
//
// A rule asks its file for the model, which is built once:
//
//	code, err := pass.File.Syntax(pass.Context)
//	if err != nil {
//		return err
//	}
//	for call := range code.All(ast.Call) {
//		name := code.Resolve(call.Child(ast.AsCallee))
//		if name.Path == "pdb.set_trace" && !name.Shadowed {
//			pass.Report(rule.Finding{Span: source.Span(call.Span)})
//		}
//	}
//
// From a node, Parent, Statement, Enclosing and Conditions lead outwards; Child, All, Argument
// and Keyword lead inwards. Printing a node shows its shape.
//
// A language is a folder with a table of rows (see internal/grammar) and a line in language.go.
package syntax

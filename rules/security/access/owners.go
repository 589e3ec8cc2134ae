package access

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// A guard says who is signed in, and not whose record they ask for. A file shows which records have owners:
//
//	Note.query.filter_by(user_id=current_user.id)    so notes have owners
//	Note.query.get(note_id).delete()                 and anyone who is signed in can delete anyone's

// Trespass is a route's look-up of a record that may be another user's.
type Trespass struct {
	Route
	// Model names the record's class, and Lookup covers the call.
	Model  string
	Lookup source.Span
}

// Owned lists the models that some routes query or make for the user who is signed in.
func Owned(routes []Route) (models []string) {
	for _, route := range routes {
		for call := range route.body().WalkAll() {
			if model := modelOf(call); model != "" && !words.Has(model, "user", "users") && namesOwner(call) {
				models = append(models, model)
			}
		}
	}
	return models
}

// Trespasses lists the routes that pick one of some models by an id and change it, with no look at who is asking.
// Reading is left alone, because records with an author are often public.
func Trespasses(routes []Route, owned []string) (found []Trespass) {
	for _, route := range routes {
		if len(owned) == 0 || !route.admitsAnyUser() || !changesRecord(route.body()) || looksAtCaller(route.body()) {
			continue
		}
		for call := range route.body().WalkAll() {
			if model := modelOf(call); slices.Contains(owned, model) && picksByID(call) {
				found = append(found, Trespass{route, model, call.Span})
				break
			}
		}
	}
	return found
}

func (r Route) body() *ir.Node {
	if r.handler == nil {
		return nil
	}
	return r.handler.Code().Body
}

// admitsAnyUser reports whether a route has guards, and all of them ask only for signing in.
// Any other decorator or middleware may be the check of the owner.
func (r Route) admitsAnyUser() bool {
	return len(r.guards) > 0 && !r.hasOthers && !slices.ContainsFunc(r.guards, func(guard string) bool {
		return words.Has(guard, "admin", "staff", "superuser", "role", "roles", "permission", "permissions", "access",
			"owner", "passes", "can", "authorize", "authorise")
	})
}

// modelOf returns the model that a call queries or makes, as in Note.objects.get(…), session.get(Note, …),
// prisma.note.update(…) and Note(…). It returns "" for any other node.
func modelOf(call *ir.Node) string {
	if !call.Is(ir.Call, ir.New) {
		return ""
	}
	for at := call; at != nil; at = at.At(0) {
		switch name := at.LastName(); {
		case at.Is(ir.Call) && isClassName(at.Argument(0)):
			return at.Argument(0).LastName()
		case isClassName(at), at.Is(ir.Member) && at.At(0).LastName() == "prisma":
			return name
		case !at.Is(ir.Call, ir.New, ir.Member):
			return ""
		}
	}
	return ""
}

func isClassName(node *ir.Node) bool {
	name := node.LastName()
	return node.Is(ir.Load, ir.Name, ir.Import, ir.Member) && name != strings.ToUpper(name) && name[0] <= 'Z' &&
		name[0] >= 'A'
}

// namesOwner reports whether a call is given the user who is signed in, as a record's owner.
func namesOwner(call *ir.Node) bool {
	for _, argument := range call.Arguments() {
		for node := range argument.Walk() {
			name := node.LastName()
			if node.Is(ir.Binary) {
				name = node.At(0).LastName()
			}
			if node.Is(ir.Pair, ir.Binary) && words.Has(name, "user", "owner", "author", "creator") &&
				!node.At(1).Is(ir.Collection) && isSignedInUser(node.At(1)) {
				return true
			}
		}
	}
	return false
}

func isSignedInUser(value *ir.Node) bool {
	for node := range value.Walk() {
		name := node.LastName()
		isOfRequest := node.Is(ir.Member, ir.Index) &&
			slices.Contains([]string{"request", "req", "g", "session"}, node.At(0).LastName())
		if words.Has(name, "user") && (isOfRequest || words.Has(name, "current")) {
			return true
		}
	}
	return false
}

// picksByID reports whether a call finds, changes or deletes a record by an id that is no constant.
func picksByID(call *ir.Node) bool {
	if !words.Has(call.LastName(), "get", "find", "filter", "where", "update", "delete", "destroy") {
		return false
	}
	for _, argument := range call.Arguments() {
		for node := range argument.Walk() {
			if node.Is(ir.Load, ir.Member, ir.Index) && words.Has(node.LastName(), "id", "pk") {
				return true
			}
		}
	}
	return false
}

func changesRecord(body *ir.Node) bool {
	for node := range body.WalkAll() {
		if node.Is(ir.Call) && words.Has(node.LastName(), "delete", "destroy", "remove", "update", "save", "commit") {
			return true
		}
	}
	return false
}

// looksAtCaller reports whether a handler reads who is asking, or hands the request to code that may.
func looksAtCaller(body *ir.Node) bool {
	isRequest := func(node *ir.Node) bool { return node.LastName() == "request" || node.LastName() == "req" }
	for node := range body.WalkAll() {
		name := node.LastName()
		if words.Has(name, "user", "owner", "owns", "owned", "author", "identity", "auth", "authorize", "permission",
			"can", "allowed", "access", "check", "verify", "ensure") ||
			node.Is(ir.Index, ir.Call) && node.At(0).LastName() == "session" ||
			slices.ContainsFunc(node.Arguments(), isRequest) && !words.Has(name, "render", "success", "info", "error") {
			return true
		}
	}
	return false
}

package security

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/affected"
	"github.com/vetdiff/vetdiff/rules/security/flow"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// mostSteps is the length of the longest trace. A longer one loses its middle.
const mostSteps = 12

// placer puts the findings of one side into words, and decides where each stands.
type placer struct {
	tree source.Tree
	// changed holds the files in which an issue may stand.
	changed        map[string]bool
	isScan, isBase bool
}

func newPlacer(pass *rule.ChangePass, tree source.Tree, isBase bool) placer {
	p := placer{tree: tree, changed: map[string]bool{}, isScan: pass.Base == nil, isBase: isBase}
	for _, file := range pass.Files {
		if isBase {
			p.changed[file.OldPath] = true
		} else {
			p.changed[file.Path] = true
		}
	}
	delete(p.changed, "") // the side lacks an added or a deleted file
	return p
}

func (p placer) describe(w weakness, all []affected.Finding) (described []rule.Finding) {
	for _, found := range all {
		stand, isPlaced := p.stand(found)
		if !isPlaced {
			continue
		}
		finding := rule.Finding{File: p.tree.File(stand.Path), Span: stand.Span, Help: w.help}
		finding.Severity, finding.Confidence = p.grade(found, finding.File)
		if found.Source != nil {
			finding.Trace = p.trace(found)
		}
		p.word(&finding, w, found)
		described = append(described, finding)
	}
	return described
}

// stand returns the sink or, if the change does not touch its file, the last changed code on the way there.
func (p placer) stand(found affected.Finding) (_ affected.Place, isPlaced bool) {
	sink := affected.Place{Path: pathOf(found), Span: found.Sink.Node.Span}
	if p.changed[sink.Path] || p.isScan {
		return sink, p.changed[sink.Path]
	}
	for _, stop := range slices.Backward(found.Stops()) {
		if at := stop.Function.Module.Path; p.changed[at] && stop.Span.End > stop.Span.Start {
			return affected.Place{Path: at, Span: stop.Span}, true
		}
	}
	// With no cause to stand on, the change has deleted a file that checked the input.
	if p.isBase || found.Cause.Path == "" && found.Label.IsInput() {
		return sink, true
	}
	// The input does not pass through the changed code, so that code has stopped checking it.
	return found.Cause, p.changed[found.Cause.Path] && (found.Source != nil || found.Sink.Row.Effect == model.Setting)
}

func (p placer) grade(found affected.Finding, stand *source.File) (report.Severity, report.Confidence) {
	severity, confidence := report.Note, report.Low
	if isRoundabout(found) || found.Sink.Row.Kinds == model.SlowMatch && isFarTravelled(found) {
		found.Certainty--
	}
	switch {
	case found.Certainty == flow.Proven:
		severity, confidence = report.Error, report.High
	case found.Certainty == flow.Likely && found.Sink.Row.Effect == model.Setting && found.Sink.Row.Kinds != model.XSS:
		severity, confidence = report.Warning, report.High
	case found.Certainty == flow.Likely:
		severity, confidence = report.Warning, report.Medium
	}
	sink, start := pathOf(found), pathOf(found)
	if found.Source != nil {
		start = found.Source.Function.Module.Path
	}
	isInput := found.Label.IsInput()
	// A loader that builds objects is a flaw wherever it ships, since whoever writes the file then runs code.
	isUnsafeLoader := found.Sink.Row.Suspicion == model.Forbidden && found.Sink.Row.Kinds == model.Deserialisation &&
		source.RoleOf(sink) == source.Product
	mayBeOwnData := (!isInput || found.Label == model.Archive) && found.Sink.Row.Effect == model.Sink && !isUnsafeLoader
	switch {
	case source.RoleOf(sink) == source.Test || source.RoleOf(start) == source.Test,
		stand.Path == sink && stand.RoleAt(found.Sink.Node.Span.Start) == source.Test,
		mayBeOwnData && isOneOff(sink),
		!isInput && isCopiedLibrary(found.Sink.Function.Module):
		severity = report.Note
	case source.RoleOf(stand.Path) != source.Product:
		severity = min(severity, report.Warning)
	}
	return severity, confidence
}

// isRoundabout reports whether input is handed back by helpers in several files before it reaches its sink. Such
// helpers pick and rebuild collections, and at each the analysis tells the parts apart less well.
func isRoundabout(found affected.Finding) bool {
	const fewestHelpers, fewestFiles = 3, 2
	helpers, files := map[*ir.Function]bool{}, map[*ir.Module]bool{}
	for _, stop := range found.Stops() {
		if stop.Action == value.IsReturned && stop.Function.Module != found.Sink.Function.Module {
			helpers[stop.Function], files[stop.Function.Module] = true, true
		}
	}
	return len(helpers) >= fewestHelpers && len(files) >= fewestFiles
}

// isFarTravelled reports whether input passes through many files. A slow pattern needs a long text, and limits on
// length are not followed, so one of those files has likely set one.
func isFarTravelled(found affected.Finding) bool {
	const mostFiles = 3
	files := map[*ir.Module]bool{}
	for _, stop := range found.Stops() {
		files[stop.Function.Module] = true
	}
	return len(files) > mostFiles
}

// isCopiedLibrary reports whether a file among a site's assets opens as someone else's release does:
// with its banner, or with the helpers that a bundler puts first.
func isCopiedLibrary(module *ir.Module) bool {
	const bannerBytes = 500
	return model.ContainsAny("/"+module.Path, "/static/", "/public/", "/assets/", "/wwwroot/", "/webapp/") &&
		model.ContainsAny(module.Source[:min(bannerBytes, len(module.Source))], "/*!", "@license",
			"var __defProp =", "webpackBootstrap", "webpackUniversalModuleDefinition")
}

// isOneOff reports whether a file is a migration or a build script, whose values no stranger supplies.
func isOneOff(file string) bool {
	folder := "/" + strings.ToLower(path.Dir(file)) + "/"
	return model.ContainsAny(folder, "migrat", "/scripts/", "/tools/", "/build/") ||
		source.RoleOf(file) != source.Product
}

// word gives a finding its message, and the keys by which it is recognised.
func (p placer) word(finding *rule.Finding, w weakness, found affected.Finding) {
	sink, row := found.Sink, found.Sink.Row
	code := sink.Function.Module.Text(sink.Node.Span)
	finding.Key = code
	switch {
	case row.Effect == model.Setting:
		finding.Message, finding.Shape = cmp.Or(w.unsafe, w.subject), row.Name
	case found.Source == nil:
		finding.Message, finding.Shape = model.Unknown.String()+" reaches "+w.subject, withoutVariables(sink)
	default:
		from := found.Source.Function.Module.Text(found.Source.Span)
		finding.Message = fmt.Sprintf("%v from %s reaches %s", found.Label, quoted(from), w.subject)
		if finding.Shape = withoutVariables(sink); found.Label.IsInput() {
			finding.Key, finding.Shape = from+"\x00"+code, from+"\x00"+finding.Shape
		}
	}
	if at := pathOf(found); at != finding.File.Path {
		finding.Message += fmt.Sprintf(" at %s:%d", at, p.tree.File(at).LineOf(sink.Node.Span.Start))
	}
}

func (p placer) trace(found affected.Finding) []rule.Step {
	stepAt := func(function *ir.Function, span source.Span, message string) rule.Step {
		return rule.Step{File: p.tree.File(function.Module.Path), Span: span, Message: message}
	}
	trace := []rule.Step{stepAt(found.Source.Function, found.Source.Span, found.Label.String()+" comes in here")}
	for _, stop := range found.Stops() {
		message := "it is stored here"
		switch stop.Action {
		case value.IsPassed:
			message = "it is passed to " + stop.Callee
		case value.IsReturned:
			message = "it is returned"
		}
		step, last := stepAt(stop.Function, stop.Span, message), trace[len(trace)-1]
		repeatsLine := step.File == last.File && step.File.LineOf(step.Start) == last.File.LineOf(last.Start)
		if stop.Action != value.Enters && step.End > step.Start && (!repeatsLine || stop.Action == value.IsPassed) {
			trace = append(trace, step)
		}
	}
	if len(trace) >= mostSteps {
		trace = slices.Delete(trace, 1, len(trace)-mostSteps+2)
	}
	return append(trace, stepAt(found.Sink.Function, found.Sink.Node.Span, "it is used here"))
}

// withoutVariables is a sink's code with its variables blanked, so that renaming one does not make an old flow new.
func withoutVariables(sink *flow.Sink) string {
	module, span := sink.Function.Module, sink.Node.Span
	code := []byte(module.Text(span))
	for node := range sink.Node.Walk() {
		isWithin := span.Start <= node.Span.Start && node.Span.End <= span.End
		if node.Is(ir.Load) && isWithin && module.Text(node.Span) == node.Variable.Name &&
			!node.Variable.Value().Is(ir.Import) {
			copy(code[node.Span.Start-span.Start:], "_"+strings.Repeat(" ", len(node.Variable.Name)-1))
		}
	}
	return string(code)
}

// quoted shows a short piece of code on one line.
func quoted(code string) string {
	const longest = 60
	characters := []rune(strings.Join(strings.Fields(code), " "))
	if len(characters) > longest {
		characters = append(characters[:longest-1], '…')
	}
	return "`" + string(characters) + "`"
}

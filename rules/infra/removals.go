package infra

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

func (r resource) address() string { return r.kind + "." + r.Key }

// header returns the line that opens the resource. Unlike its body, that is the same after any edit inside.
func (r resource) header(file *source.File) source.Span {
	return source.Span{Start: r.KeyStart, End: file.Line(file.LineOf(r.KeyStart)).End}
}

// inspectRemovals compares each resource with its earlier self.
func (s *subject) inspectRemovals(resources []resource) {
	old, _ := resourcesIn(s.base, s.before()) // A base that does not parse protected nothing.
	// Of several instances, the same number must keep a protection.
	lost := map[[2]string]int{}
	for _, was := range old {
		for _, each := range protections {
			if oneOf(was.Text(strings.Split(each.attribute, ".")...), each.value) && !was.isData {
				lost[[2]string{was.address(), each.attribute}]++
			}
		}
	}
	for _, r := range resources {
		for _, each := range protections {
			if key := [2]string{r.address(), each.attribute}; lost[key] > 0 && !r.isData && !each.isLostBy(r) {
				lost[key]--
			}
		}
	}
	for _, r := range resources {
		at := slices.IndexFunc(protections, func(each protection) bool {
			return lost[[2]string{r.address(), each.attribute}] > 0 && !r.isData && each.isLostBy(r)
		})
		if at < 0 {
			continue
		}
		attribute, span := protections[at].attribute, r.header(s.file)
		if entry := r.At(strings.Split(attribute, ".")...); entry != nil {
			span = entry.Entry()
		}
		s.add(&protectionRemoved, rule.Finding{Span: span, Key: r.address() + attribute,
			Message: r.address() + " loses " + attribute})
	}
}

func (p protection) isLostBy(r resource) bool {
	now := r.At(strings.Split(p.attribute, ".")...)
	if now == nil || now.Is(data.Null) {
		// Google's databases and clusters, and the modules' buckets, are protected by default.
		isDefault := r.is("google_*") && !r.is("google_compute_*") && p.attribute == "deletion_protection" ||
			r.kind == "module" && p.onlyAbsent
		return !isDefault
	}
	return !p.onlyAbsent && now.Is(data.Scalar) && !oneOf(now.Value, p.value)
}

const accessBlock = "aws_s3_bucket_public_access_block"

// removedAccessBlocks finds the buckets that stay while the resource that kept them private goes.
func removedAccessBlocks(pass *rule.ChangePass, files []rule.Changed) (found []finding) {
	for _, changed := range files {
		if kindOf(changed.OldPath) != terraform {
			continue
		}
		unblocked := blockedBuckets(pass.Base, changed.OldPath)
		if len(unblocked) == 0 {
			continue
		}
		siblings := terraformFiles(pass.Head, path.Dir(cmp.Or(changed.Path, changed.OldPath)))
		for _, sibling := range siblings {
			still := blockedBuckets(pass.Head, sibling)
			unblocked = slices.DeleteFunc(unblocked, func(name string) bool {
				return slices.Contains(still, name) || slices.Contains(still, "")
			})
		}
		for _, sibling := range siblings {
			if len(unblocked) == 0 {
				break
			}
			s := &subject{file: pass.Head.File(sibling), forDevelopment: isForDevelopment(sibling, terraform)}
			resources, _ := resourcesIn(pass.Head, s.file) // The file's own inspection reports that.
			for _, r := range resources {
				if r.kind == "aws_s3_bucket" && slices.Contains(unblocked, r.Key) {
					s.add(&protectionRemoved, rule.Finding{Span: r.header(s.file),
						Message: r.address() + " loses its block on public access"})
				}
			}
			found = append(found, s.found...)
		}
	}
	return found
}

// blockedBuckets returns the names of the buckets that a file's blocks refer to, and an empty one for each that is
// unknown.
func blockedBuckets(tree source.Tree, filePath string) (names []string) {
	file := tree.File(filePath)
	if file == nil || !file.HasWord(accessBlock) {
		return nil
	}
	resources, _ := resourcesIn(tree, file)
	for _, r := range resources {
		if bucket := r.At("bucket"); r.kind == accessBlock && bucket != nil {
			_, name, _ := strings.Cut(file.Source(bucket.Span), "aws_s3_bucket.")
			names = append(names, name[:strings.IndexAny(name+".", ".[")])
		}
	}
	return names
}

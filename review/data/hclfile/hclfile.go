// Package hclfile reads Terraform into the tree of package data.
//
// A block's type and labels are keys, so the body of `resource "aws_s3_bucket" "logs"` is at
// resource, aws_s3_bucket, logs. Locals and variables are resolved within the module's folder, and stand where they are
// used. What only Terraform could work out is Unknown.
package hclfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// Module is the files of one folder. It is safe for concurrent use.
type Module struct {
	// definitions holds the expressions of "var.NAME" and "local.NAME".
	definitions func() map[string]hclsyntax.Expression
}

// NewModule calls files only when a name must be resolved. Values in .tfvars files replace the variables' defaults.
func NewModule(files func() []*source.File) *Module {
	return &Module{sync.OnceValue(func() map[string]hclsyntax.Expression {
		defined, assigned := map[string]hclsyntax.Expression{}, map[string]hclsyntax.Expression{}
		for _, file := range files() {
			body, err := parse(file)
			if err != nil {
				continue // Its names stay unknown.
			}
			for name, attribute := range body.Attributes {
				assigned["var."+name] = attribute.Expr
			}
			for _, block := range body.Blocks {
				for name, attribute := range block.Body.Attributes {
					if block.Type == "locals" {
						defined["local."+name] = attribute.Expr
					} else if block.Type == "variable" && name == "default" && len(block.Labels) == 1 {
						defined["var."+block.Labels[0]] = attribute.Expr
					}
				}
			}
		}
		maps.Copy(defined, assigned)
		return defined
	})}
}

// Read returns a file's blocks of some types.
func (m *Module) Read(file *source.File, types ...string) (*data.Node, error) {
	body, err := parse(file)
	if err != nil {
		return nil, err
	}
	e := &evaluator{module: m, budget: data.MaxValues + len(file.Text), bound: map[string]*data.Node{}}
	root := &data.Node{Kind: data.Map, Span: source.Span{End: len(file.Text)}}
	for _, block := range body.Blocks {
		if slices.Contains(types, block.Type) {
			root.Children = append(root.Children, e.block(block)...)
		}
		if e.budget < 0 {
			return nil, data.LimitAt(file, block.TypeRange.Start.Byte,
				fmt.Sprintf("the references expand past the limit of %d values", data.MaxValues))
		}
	}
	return root, nil
}

type bodyKey struct{}

func parse(file *source.File) (*hclsyntax.Body, error) {
	type parsed struct {
		body *hclsyntax.Body
		err  error
	}
	result := source.Remember(&file.Memo, bodyKey{}, func() parsed {
		if err := CheckLimits(file); err != nil {
			return parsed{err: err}
		}
		tree, problems := hclsyntax.ParseConfig(data.AsUTF8(file.Text), file.Path, hcl.InitialPos)
		if problems.HasErrors() {
			at := cmp.Or(problems[0].Subject, &hcl.Range{})
			return parsed{err: data.ErrorAt(file, at.Start.Byte, "this is not valid HCL")}
		}
		return parsed{body: tree.Body.(*hclsyntax.Body)}
	})
	return result.body, result.err
}

func spanOf(at hcl.Range) source.Span { return source.Span{Start: at.Start.Byte, End: at.End.Byte} }

// block returns one node for each instance, as far as count and for_each are known.
func (e *evaluator) block(block *hclsyntax.Block) (instances []*data.Node) {
	body, keys, iterator := block.Body, append([]string{block.Type}, block.Labels...), "each"
	if count := body.Attributes["count"]; count != nil && e.value(count.Expr).Text() == "0" {
		return nil
	}
	items := []*data.Node{nil}
	if each := body.Attributes["for_each"]; each != nil {
		if all := e.value(each.Expr); all.Is(data.List) || all.Is(data.Map) {
			items = all.Children
		}
	}
	if block.Type == "dynamic" && len(block.Labels) == 1 && len(body.Blocks) == 1 {
		if keys, iterator = block.Labels, block.Labels[0]; body.Attributes["iterator"] != nil {
			iterator = hcl.ExprAsKeyword(body.Attributes["iterator"].Expr)
		}
		body = body.Blocks[0].Body
	}
	outer := e.bound[iterator]
	for _, item := range items {
		if e.budget--; e.budget < 0 {
			break
		} else if item != nil {
			value, key := *item, &data.Node{Kind: data.Scalar, Key: "key", Value: cmp.Or(item.Key, item.Value)}
			value.Key = "value"
			e.bound[iterator] = &data.Node{Kind: data.Map, Children: []*data.Node{key, &value}}
		}
		children := e.entries(body)
		for _, key := range slices.Backward(keys) {
			children = []*data.Node{{
				Kind: data.Map, Key: key, KeyStart: block.TypeRange.Start.Byte, Span: spanOf(block.Range()),
				Children: children,
			}}
		}
		instances = append(instances, children...)
	}
	e.bound[iterator] = outer
	return instances
}

func (e *evaluator) entries(body *hclsyntax.Body) (entries []*data.Node) {
	for name, attribute := range body.Attributes {
		value := e.value(attribute.Expr)
		value.Key, value.KeyStart = name, attribute.NameRange.Start.Byte
		entries = append(entries, value)
	}
	for _, block := range body.Blocks {
		entries = append(entries, e.block(block)...)
	}
	slices.SortStableFunc(entries, func(a, b *data.Node) int { return a.KeyStart - b.KeyStart })
	return entries
}

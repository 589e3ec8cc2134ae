// Package treesitter parses text and flattens the tree in one call into C, because
// walking a tree through the binding costs several times the parse.
package treesitter

// #include <stdlib.h>
// #include "arena.h"
// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	_ "github.com/tree-sitter/go-tree-sitter" // links the C library
)

// MaxDepth is the deepest nesting that is accepted. It lets every later pass recurse.
const MaxDepth = 10_000

// Action says what the walk does with the nodes of a symbol.
type Action uint8

// The actions. A Leaf is kept without its descendants.
const (
	Keep Action = C.KEEP
	Skip Action = C.SKIP
	Leaf Action = C.LEAF
)

// Node is a node in pre-order. Its descendants are the nodes before the index After.
type Node struct {
	Symbol, Field     uint16
	Start, End, After uint32
}

// Symbol is a kind of node in a grammar. One that is not Named is a literal token.
type Symbol struct {
	Name  string
	Named bool
}

// Symbols lists a grammar's symbols by id. The id of an error node lies past the end.
func Symbols(language unsafe.Pointer) []Symbol {
	symbols := make([]Symbol, C.ts_language_symbol_count(language))
	for id := range symbols {
		name := C.GoString(C.ts_language_symbol_name(language, C.uint16_t(id)))
		symbols[id] = Symbol{Name: name, Named: C.ts_language_symbol_type(language, C.uint16_t(id)) == 0}
	}
	return symbols
}

// Fields lists a grammar's field names by id. Id 0 stands for no field.
func Fields(language unsafe.Pointer) []string {
	fields := make([]string, C.ts_language_field_count(language)+1)
	for id := 1; id < len(fields); id++ {
		fields[id] = C.GoString(C.ts_language_field_name_for_id(language, C.uint16_t(id)))
	}
	return fields
}

// The binding sends every allocation through Go, which costs a third of the parse.
var useArena = sync.OnceFunc(func() { C.arena_install() })

// Parse hands the flat tree of a text to use, which must not keep it.
func Parse(
	ctx context.Context, language unsafe.Pointer, actions []Action, text string, use func(nodes []Node, hasErrors bool),
) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	useArena()
	stop := new(int32)
	defer context.AfterFunc(ctx, func() { atomic.StoreInt32(stop, 1) })()
	tree := C.flat_parse(language, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		(*C.uint8_t)(unsafe.Pointer(&actions[0])), C.uint32_t(len(actions)),
		MaxDepth, (*C.int32_t)(unsafe.Pointer(stop)))
	defer C.free(unsafe.Pointer(tree.nodes))
	switch tree.outcome {
	case C.STOPPED:
		return errors.Join(errors.New("the parser stopped"), ctx.Err())
	case C.TOO_DEEP:
		return fmt.Errorf("the code is nested more than %d levels deep", MaxDepth)
	case C.NO_MEMORY:
		limit := C.memory_limit(C.uint32_t(len(text)))
		return fmt.Errorf("parsing takes more than the limit of %d MB of memory; is there a syntax error?", limit>>20)
	}
	use(unsafe.Slice((*Node)(unsafe.Pointer(tree.nodes)), tree.count), bool(tree.has_errors))
	return nil
}

// FirstErrorRow returns the line, from 0, on which the last sound token before the first error ends, or -1.
// It is several times slower than a parse, and has no deadline.
func FirstErrorRow(language unsafe.Pointer, text string) int {
	useArena()
	return int(C.first_error_row(language, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text))))
}

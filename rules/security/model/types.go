package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// IsHarmlessType reports whether values of a type cannot carry an attack: numbers, dates, and lists of those.
func IsHarmlessType(t *ir.Type) bool {
	found := false
	for _, word := range t.Words {
		switch word {
		case "int", "long", "short", "float", "double", "bool", "boolean", "integer", "number", "decimal", "bigint",
			"Integer", "Long", "Short", "Float", "Double", "Boolean", "Int", "BigDecimal", "BigInteger", "Decimal",
			"int8", "int16", "int32", "int64", "uint", "uint16", "uint32", "uint64", "float32", "float64",
			"i16", "i32", "i64", "u16", "u32", "u64", "usize", "f32", "f64",
			"UUID", "UUID4", "Uuid", "Guid", "PositiveInt", "NonNegativeInt", "conint", "Literal",
			"date", "datetime", "DateTime", "LocalDate", "LocalDateTime", "Instant", "Duration", "Time":
			found = true
		case "List", "Set", "Collection", "Iterable", "Array", "Vec", "list", "set", "Sequence",
			"Optional", "Option", "Annotated", "Path", "Query":
		default:
			return false
		}
	}
	return found
}

// IsTextType reports whether a type is a plain string.
func IsTextType(t *ir.Type) bool {
	name := t.Name.LastName()
	return strings.EqualFold(name, "string") || name == "str"
}

// IsFunctionType reports whether a type is one of the standard ones for a function.
func IsFunctionType(t *ir.Type) bool {
	return slices.Contains([]string{"Action", "Func", "Consumer", "BiConsumer", "Function", "BiFunction", "Predicate"},
		t.Name.LastName())
}

// IsConstrained reports whether a framework tests a parameter or a field against a pattern, a list or a function.
func IsConstrained(decorators []*ir.Node, t *ir.Type, initial *ir.Node) bool {
	options := append(slices.Clip(decorators), initial)
	if t != nil {
		options = append(options, t.Options...)
	}
	return slices.ContainsFunc(options, func(option *ir.Node) bool {
		switch name := option.LastName(); name {
		case "Pattern", "Matches", "IsIn", "IsEnum", "IsUUID", "RegularExpression":
			return true
		default:
			return strings.HasSuffix(name, "Validator") || option.Keyword("pattern") != nil ||
				option.Keyword("regex") != nil || ContainsAny(option.Constant(), "oneof=", "alphanum", "uuid")
		}
	})
}

// HasValidator reports whether a class has a method that a decorator makes the validator of a field.
func HasValidator(class *ir.Class, field string) bool {
	for _, methods := range class.Methods {
		validator := decorator(methods[0].Decorators, "validator", "field_validator")
		if slices.ContainsFunc(validator.Arguments(), func(name *ir.Node) bool { return name.Constant() == field }) {
			return true
		}
	}
	return false
}

// IsRecordClass reports whether a class extends the base that an ORM gives to what it stores.
func IsRecordClass(class *ir.Class) bool {
	return slices.ContainsFunc(class.Bases, func(base *ir.Node) bool {
		return slices.Contains([]string{"Model", "Base", "Document"}, base.LastName())
	})
}

// MayBeText reports whether a parameter can hold a string, going by its type.
func MayBeText(parameter *ir.Parameter) bool {
	t := parameter.Type
	return t == nil ||
		t.Has("string", "String", "str", "any", "Any", "mixed", "CharSequence", "InputStream", "bytes") ||
		HoldsOptions(parameter) && parameter.Variable.Owner.Module.Uses("child_process", "os/exec", "subprocess")
}

// HoldsOptions reports whether a parameter's type says that it gathers a caller's arguments. Which of them are
// text is not known, so it counts only in a command.
func HoldsOptions(parameter *ir.Parameter) bool {
	if parameter.Type == nil {
		return false
	}
	split := words.Split(parameter.Type.Name.LastName())
	return len(split) > 0 && slices.Contains([]string{"options", "option", "opts", "params"}, split[len(split)-1])
}

// IsPlumbing reports whether a type is one that carries no data from a request: a context,
// a connection, a logger or a service.
func IsPlumbing(t *ir.Type) bool { return t != nil && IsMachinery(t.Name.LastName()) }

// IsMachinery reports whether the name of a type says so.
func IsMachinery(typeName string) bool {
	split := words.Split(typeName)
	return len(split) > 0 && slices.Contains([]string{
		"context", "db", "tx", "conn", "connection", "logger", "service", "impl", "store", "server", "controller",
		"repository", "repo", "handler", "manager", "driver", "t", "writer", "factory", "middleware",
		"engine", "provider", "registry", "pool", "executor", "mapper", "dao", "config", "environment", "app",
	}, split[len(split)-1])
}

// HarmlessFields lists the fields that a schema such as z.object({…}) makes numbers, flags or choices.
func HarmlessFields(schema *ir.Node) (names []string) {
	if schema.Is(ir.Load) {
		schema = schema.Variable.Value()
	}
	for node := range schema.Walk() {
		if !node.Is(ir.Pair) {
			continue
		}
		for rule := node.At(1); rule.Is(ir.Call, ir.Member); rule = rule.At(0) {
			if slices.Contains([]string{"number", "boolean", "enum", "nativeEnum", "uuid", "date", "literal"},
				rule.Text) {
				names = append(names, node.LastName())
			}
		}
	}
	return names
}

// HasLock reports whether a class holds or embeds a mutex.
func HasLock(class *ir.Class) bool {
	locks := []string{"Mutex", "RWMutex", "RwLock"}
	for _, field := range class.Fields {
		if field.Type.Has(locks...) {
			return true
		}
	}
	return slices.ContainsFunc(class.Bases, func(base *ir.Node) bool { return slices.Contains(locks, base.LastName()) })
}

// CallsClasses reports whether a language makes an object by calling its class like a function.
func CallsClasses(language syntax.Language) bool {
	return language == syntax.Python || language == syntax.Kotlin
}

package config

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/vetdiff/vetdiff/review/data/yamlfile"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Plugins is the `plugins` section: the configuration of each plugin that is switched on.
type Plugins map[string]any

// Schema is the keys that the file may have: those of Config, and the sections that packs declare.
type Schema struct {
	packs    []rule.Pack
	sections []rule.Section
}

// SchemaOf gathers the packs' sections.
func SchemaOf(packs []rule.Pack) Schema {
	s := Schema{packs: packs}
	for _, pack := range packs {
		for _, section := range pack.Sections {
			if s.indexOf(section.Key) < 0 {
				s.sections = append(s.sections, section)
			}
		}
	}
	s.sections = append(s.sections, rule.Section{
		Key: "plugins", Zero: Plugins(nil), Doc: "Installed plugins to switch on, each with its configuration.",
	})
	return s
}

func (s Schema) indexOf(key string) int {
	return slices.IndexFunc(s.sections, func(section rule.Section) bool { return section.Key == key })
}

func (s Schema) packNames() (names []string) {
	for _, pack := range s.packs {
		names = append(names, pack.Name)
	}
	return names
}

// Defaults is the configuration of a repository that has no file.
func (s Schema) Defaults() *Config {
	c := &Config{}
	for _, section := range s.sections {
		c.Sections = append(c.Sections, section.Zero)
	}
	return c
}

// Type is a struct with a field for each key: Config's own first, then the sections.
func (s Schema) Type() reflect.Type {
	fields := ownFields()
	for i, section := range s.sections {
		fields = append(fields, reflect.StructField{
			Name: fmt.Sprint("Section", i),
			Type: reflect.TypeOf(section.Zero),
			Tag:  reflect.StructTag(fmt.Sprintf("json:%q jsonschema:%q", section.Key+",omitempty", section.Doc)),
		})
	}
	return reflect.StructOf(fields)
}

func ownFields() []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[Config]()), func(field reflect.StructField) bool {
		return !field.IsExported() || field.Tag.Get("json") == "-"
	})
}

func (s Schema) decode(name string, saved []byte) (*Config, error) {
	document := reflect.New(s.Type()).Elem()
	if err := yamlfile.Decode(name, saved, document.Addr().Interface()); err != nil {
		return nil, err
	}
	c, own := &Config{}, ownFields()
	for i, field := range own {
		reflect.ValueOf(c).Elem().FieldByIndex(field.Index).Set(document.Field(i))
	}
	for i := range s.sections {
		c.Sections = append(c.Sections, document.Field(len(own)+i).Interface())
	}
	return c, nil
}

package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func (m Metadata) schema() (resolved *jsonschema.Resolved, err error) {
	var schema jsonschema.Schema
	if len(m.ConfigSchema) > 0 {
		var plain any
		if err = errors.Join(json.Unmarshal(m.ConfigSchema, &schema),
			json.Unmarshal(m.ConfigSchema, &plain)); err == nil {
			err = checkReferences(plain, plain, map[string]bool{})
		}
	}
	if err == nil {
		resolved, err = schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	}
	if err != nil {
		return nil, fmt.Errorf("config_schema: %w", err)
	}
	return resolved, nil
}

// configure checks what the settings say under the plugin's name, and adds the defaults.
func (m Metadata) configure(stated any) (config map[string]any, err error) {
	config = map[string]any{}
	if _, isSwitch := stated.(bool); !isSwitch && stated != nil {
		// The copy has JSON's types, and the settings stay as they were.
		if text, err := json.Marshal(stated); err != nil || json.Unmarshal(text, &config) != nil {
			return nil, errors.New("its configuration must be true, false, or keys with values")
		}
	}
	schema, err := m.schema()
	if err == nil {
		err = schema.ApplyDefaults(&config)
	}
	if err == nil {
		err = schema.Validate(config)
	}
	if err != nil {
		return nil, fmt.Errorf("its configuration does not fit its schema: %w", err)
	}
	return config, nil
}

// checkReferences refuses a schema that refers to itself, on which the validator could fill the stack.
func checkReferences(root, value any, finished map[string]bool) (err error) {
	list, _ := value.([]any)
	for _, item := range list {
		err = cmp.Or(err, checkReferences(root, item, finished))
	}
	object, _ := value.(map[string]any)
	for key, item := range object {
		reference, isText := item.(string)
		done, seen := finished[reference]
		switch {
		case !isText:
			err = cmp.Or(err, checkReferences(root, item, finished))
		case key != "$ref" && key != "$dynamicRef" || done:
		case seen:
			return fmt.Errorf("%q leads back to itself", reference)
		default:
			target := root
			for part := range strings.SplitSeq(strings.TrimPrefix(reference, "#/"), "/") {
				holder, _ := target.(map[string]any)
				target = holder[part]
			}
			if target == nil {
				return fmt.Errorf("%q must name a part of the schema, such as #/$defs/NAME", reference)
			}
			finished[reference] = false
			err = cmp.Or(err, checkReferences(root, target, finished))
			finished[reference] = true
		}
	}
	return err
}

// masked hides the secrets in a JSON value's strings. Some are known only by their key.
func masked(key string, value any, mask func(string) string) any {
	switch typed := value.(type) {
	case string:
		opening := key + `: "`
		return mask(opening + typed + `"`)[len(opening):][:len(typed)]
	case []any:
		for i, item := range typed {
			typed[i] = masked(key, item, mask)
		}
	case map[string]any:
		for key, item := range typed {
			typed[key] = masked(key, item, mask)
		}
	}
	return value
}

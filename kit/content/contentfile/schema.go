package contentfile

import (
	"encoding/json"
	"reflect"

	"github.com/foretick/foretick/kit/content"
)

// Schema returns a JSON Schema of a content file, with which an editor can
// complete, explain and check its keys. The file schema.json beside this
// package is a copy.
func Schema() []byte {
	s := schemas{format: newFormat(), tables: map[string]*schema{}}
	root := s.table(reflect.TypeFor[content.Definitions]())
	root.Dialect, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", "Foretick content", s.tables
	root.Properties[versionKey] = &schema{
		Description: "The version of the file format. The default is 1.",
		Type:        "integer", Minimum: 1, Maximum: formatVersion,
	}
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // a schema holds nothing that JSON cannot
	}
	return append(text, '\n')
}

// schema is the part of JSON Schema that content needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	AllOf       []*schema          `json:"allOf,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Type        string             `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     int                `json:"minimum,omitempty"`
	Maximum     int                `json:"maximum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	MaxItems    int                `json:"maxItems,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Others      any                `json:"additionalProperties,omitempty"` // false, or a schema
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// schemas builds the schema of each struct once, since actions hold actions.
type schemas struct {
	format
	tables map[string]*schema
}

func (s schemas) of(t reflect.Type) *schema {
	switch formOf(t) {
	case textForm:
		return wordSchema(t)
	case switchForm:
		return &schema{Type: "boolean"}
	case wholeForm:
		return &schema{Type: "integer"}
	case numberForm:
		return &schema{Type: "number"}
	case durationForm:
		return &schema{Type: "string", Pattern: `^\s*[+-]?([0-9.]+\s*[A-Za-z]+\s*)+$`}
	case vectorForm:
		return &schema{Type: "array", Items: &schema{Type: "number"}, MinItems: 3, MaxItems: 3}
	case listForm:
		return &schema{Type: "array", Items: s.of(t.Elem())}
	case pairsForm:
		return &schema{Type: "object", Others: s.of(t.Elem().Field(1).Type)}
	case paramsForm:
		return &schema{Type: "object", Others: &schema{AnyOf: []*schema{{Type: "number"}, {Type: "string"}}}}
	}
	return s.reference(t)
}

func wordSchema(t reflect.Type) *schema {
	words := &schema{Type: "string", Enum: choicesOf(t)}
	if t == reflect.TypeFor[content.Verb]() || t == reflect.TypeFor[content.Test]() {
		return &schema{AnyOf: []*schema{words, {Type: "string"}}} // a game adds its own
	}
	return words
}

func (s schemas) reference(t reflect.Type) *schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := snakeCase(t.Name())
	if s.tables[name] == nil {
		s.tables[name] = new(schema)
		*s.tables[name] = *s.table(t)
	}
	ref := &schema{Ref: "#/definitions/" + name}
	if hasShortForm(t) {
		return &schema{AnyOf: []*schema{{Type: "string"}, ref}}
	}
	return ref
}

func (s schemas) table(t reflect.Type) *schema {
	table := &schema{Type: "object", Properties: map[string]*schema{}, Others: false}
	for _, k := range s.keys(t) {
		property := s.of(k.holds)
		if property.Ref != "" {
			property = &schema{AllOf: []*schema{property}} // draft 7 ignores whatever is beside a $ref
		}
		property.Description = k.description
		table.Properties[k.name] = property
		if k.required && k.unless == "" {
			table.Required = append(table.Required, k.name)
		}
	}
	return table
}

package contentfile

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/foretick/foretick/kit/content"
)

// Schema returns a JSON Schema of a content file, with which an editor can
// complete, explain and check its keys. The file schema.json beside this
// package is a copy.
func Schema() []byte { return SchemaOf(nil) }

// SchemaOf is [Schema] with the keys and slots that some content declares.
func SchemaOf(c *content.Content) []byte {
	s := schemas{format: newFormat(), tables: map[string]*schema{}}
	root := s.table(reflect.TypeFor[content.Definitions]())
	if c != nil {
		s.declare(c)
	}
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

// declare narrows the custom keys and the slots to those of some content.
func (s schemas) declare(c *content.Content) {
	slot := s.tables["item"].Properties["slot"]
	slot.AnyOf, slot.Type = nil, "string"
	for _, name := range c.Slots() {
		slot.Enum = append(slot.Enum, string(name))
	}
	for _, holder := range content.Holder("").Choices() {
		table := s.tables[string(holder)]
		custom := table.Properties["custom"]
		custom.Properties, custom.Others = map[string]*schema{}, false
		for _, k := range c.CustomKeys.All() {
			if !slices.Contains(k.On, holder) {
				continue
			}
			custom.Properties[k.Name] = &schema{Description: k.Description, Type: jsonType(k.Type)}
			if k.Required {
				custom.Required = append(custom.Required, k.Name)
			}
		}
		if custom.Required != nil {
			table.Required = append(table.Required, "custom")
		}
	}
}

func jsonType(t content.KeyType) string {
	switch t {
	case "", content.NumberKey:
		return "number"
	case content.IntegerKey:
		return "integer"
	}
	return "string"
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
	if t == reflect.TypeFor[content.Verb]() || t == reflect.TypeFor[content.Test]() || t == reflect.TypeFor[content.Slot]() {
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

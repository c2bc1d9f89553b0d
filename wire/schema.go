package wire

// Schema describes a struct or one of its fields.
type Schema struct {
	// Name is the name of the field, or of the struct at the root.
	Name string
}

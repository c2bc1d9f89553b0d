package field_test

import (
	"fmt"
	"image/color"

	"github.com/foretick/foretick/wire"
	"github.com/foretick/foretick/wire/field"
)

// greyCodec serves a field declared as:
//
//	Shade color.Gray `foretick:"codec=greyCodec"`
func greyCodec() *wire.Codec[color.Gray] {
	return field.Custom(
		func(a, b *color.Gray) bool { return *a == *b },
		func(w *wire.Writer, v, last *color.Gray) { w.Int(int64(v.Y) - int64(last.Y)) },
		func(r *wire.Reader, v, last *color.Gray) { v.Y = last.Y + uint8(r.Int()) },
	)
}

func ExampleCustom() {
	// Generated code makes these calls when the field has changed.
	c, base := greyCodec(), wire.Baseline[color.Gray]{Last: &color.Gray{Y: 200}}
	var w wire.Writer
	c.Encode(&w, &color.Gray{Y: 201}, base, wire.Owner)

	var r wire.Reader
	var got color.Gray
	r.Reset(w.Bytes())
	c.Decode(&r, &got, base, wire.Owner)
	fmt.Println(got.Y, "in", w.Len(), "bits")
	// Output: 201 in 3 bits
}

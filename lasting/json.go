package lasting

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/foretick/foretick"
)

// JSON has no type for ids or bytes, so each is an object with one of these keys.
const (
	idKey    = "$id"
	bytesKey = "$bytes"
)

func reserved(name string) bool { return name == idKey || name == bytesKey }

// MarshalJSON writes {"version": 0, "fields": {...}}.
func (d Document) MarshalJSON() ([]byte, error) {
	if d.Fields == nil {
		d.Fields = Record{}
	}
	return json.Marshal(struct {
		Version int    `json:"version"`
		Fields  Record `json:"fields"`
	}(d))
}

// MarshalJSON writes a point even in a whole number, so that it reads back as a Float.
func (x Float) MarshalJSON() ([]byte, error) {
	text, err := json.Marshal(float64(x))
	if err == nil && !bytes.ContainsAny(text, ".e") {
		text = append(text, ".0"...)
	}
	return text, err
}

// MarshalJSON writes {"$bytes": "..."}, in Base64.
func (b Bytes) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{bytesKey: base64.StdEncoding.EncodeToString(b)})
}

// MarshalJSON writes {"$id": "..."}, in hexadecimal.
func (id ID) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{idKey: foretick.UniqueID(id).String()})
}

// UnmarshalJSON reads what [Document.MarshalJSON] wrote, and an operator may have edited.
func (d *Document) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	top, err := readJSON(decoder, -1)
	if err != nil {
		return err
	}
	object, _ := top.(Record)
	version, hasVersion := object["version"].(Int)
	fields, hasFields := object["fields"].(Record)
	if !hasVersion || !hasFields || len(object) != 2 || version < 0 {
		return errors.New(`lasting data is an object with just "version", a count, and "fields", an object`)
	}
	if len(fields.appendFields(nil)) > MaxBytes {
		return errTooLong
	}
	*d = Document{int(version), fields}
	return nil
}

// readJSON goes by tokens, since unmarshalling into a map would drop a repeated name.
func readJSON(d *json.Decoder, depth int) (Data, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case bool:
		return Bool(token), nil
	case string:
		return Text(token), nil
	case json.Number:
		return readNumber(string(token))
	case json.Delim:
		if depth > maxDepth {
			return nil, errTooDeep
		}
		if token == '[' {
			return readArray(d, depth)
		}
		return readObject(d, depth)
	}
	return nil, errors.New("null is no value: leave the field out")
}

func readNumber(text string) (Data, error) {
	if strings.ContainsAny(text, ".eE") {
		x, err := strconv.ParseFloat(text, 64)
		return Float(x), err
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), nil
	}
	n, err := strconv.ParseUint(text, 10, 64)
	return Uint(n), err
}

func readArray(d *json.Decoder, depth int) (Data, error) {
	list := List{}
	for d.More() {
		entry, err := readJSON(d, depth+1)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", len(list), err)
		}
		list = append(list, entry)
	}
	_, err := d.Token()
	return list, err
}

func readObject(d *json.Decoder, depth int) (Data, error) {
	record := Record{}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return nil, err
		}
		name, _ := token.(string)
		if record[name] != nil {
			return nil, fmt.Errorf("the field %.40q is given twice", name)
		}
		if record[name], err = readJSON(d, depth+1); err != nil {
			return nil, fmt.Errorf("%.40q: %w", name, err)
		}
	}
	if _, err := d.Token(); err != nil {
		return nil, err
	}
	return readReserved(record)
}

// readReserved returns the id or the bytes that an object stands for, or else the object.
func readReserved(r Record) (Data, error) {
	if r[idKey] != nil {
		text, _ := r[idKey].(Text)
		b, err := hex.DecodeString(string(text))
		if err != nil || len(b) != 16 || len(r) > 1 {
			return nil, errors.New(`an id is {"$id": "..."} with 32 hexadecimal digits`)
		}
		return ID{binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])}, nil
	}
	if r[bytesKey] != nil {
		text, isText := r[bytesKey].(Text)
		b, err := base64.StdEncoding.DecodeString(string(text))
		if err != nil || !isText || len(r) > 1 {
			return nil, errors.New(`bytes are {"$bytes": "..."} in Base64`)
		}
		return Bytes(b), nil
	}
	return r, nil
}

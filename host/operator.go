package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/realm"
)

// operator does what the operators' commands and the admin routes share.
type operator struct{ *ledger.Ledger }

// create returns the name of the world, which for a channelled type has the channel's number.
func (o operator) create(ctx context.Context, world string) (map[string]string, error) {
	run, err := o.Create(ctx, realm.ParsePlace(world))
	return map[string]string{"world": run.World().String()}, err
}

func (o operator) kick(ctx context.Context, account, message string) error {
	return o.Kick(ctx, account, cmp.Or(message, "an operator has removed this player"))
}

// exportFormat is the version of an exported character.
const exportFormat = 1

// exported is a character in a file. Show adds the versions, which an import ignores.
type exported struct {
	Format int `json:"foretick_character"`
	realm.Address
	Versions []ledger.Version `json:"versions,omitempty"`
	// Data is null until the character's first commit.
	Data *lasting.Document `json:"data"`
}

// dataOf returns a character's data: the present for version zero.
func (o operator) dataOf(ctx context.Context, who realm.Address, version int) (data []byte, all []ledger.Version, err error) {
	if all, err = o.Versions(ctx, who); err != nil {
		return nil, nil, err
	}
	for _, v := range all {
		if v.Number == version {
			return v.Data, all, nil
		}
	}
	return nil, nil, &ledger.Refusal{Kind: ledger.Missing, Message: fmt.Sprintf("the character has no version %d: show lists those that it has", version)}
}

func (o operator) show(ctx context.Context, who realm.Address, version int) (exported, error) {
	data, all, err := o.dataOf(ctx, who, version)
	e := exported{Format: exportFormat, Address: who, Versions: all}
	if err != nil || len(data) == 0 {
		return e, err
	}
	document, err := lasting.Parse(data)
	e.Data = &document
	return e, err
}

// replaced is the outcome of an import or a restore.
type replaced struct {
	realm.Address
	// SetAside lists the ids of the things that someone else holds.
	SetAside []string `json:"set_aside"`
}

func (o operator) replace(ctx context.Context, who realm.Address, data []byte) (replaced, error) {
	withheld, err := o.Replace(ctx, who, data)
	r := replaced{Address: who, SetAside: []string{}}
	for _, id := range withheld {
		r.SetAside = append(r.SetAside, id.String())
	}
	return r, err
}

func (o operator) restore(ctx context.Context, who realm.Address, version int) (replaced, error) {
	data, _, err := o.dataOf(ctx, who, version)
	if err != nil {
		return replaced{}, err
	}
	return o.replace(ctx, who, data)
}

// maxExport bounds the JSON of one character.
const maxExport = 8 * lasting.MaxBytes

// importFrom reads an exported character into an address, or with none into its own.
func (o operator) importFrom(ctx context.Context, who realm.Address, file io.Reader) (replaced, error) {
	var e exported
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxExport), unicode.BOMOverride(transform.Nop)))
	if err == nil {
		err = json.Unmarshal(text, &e)
	}
	switch {
	case e.Format > exportFormat:
		err = fmt.Errorf("its format is version %d, and this build reads version %d", e.Format, exportFormat)
	case err == nil && (e.Format < 1 || e.Data == nil):
		err = fmt.Errorf("it lacks %q or %q", "foretick_character", "data")
	}
	if err != nil {
		return replaced{}, &ledger.Refusal{Kind: ledger.Denied, Message: "that is not an exported character: " + err.Error()}
	}
	if who.Account == "" {
		who = e.Address
	}
	return o.replace(ctx, who, e.Data.Encode())
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

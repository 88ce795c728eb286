package fit

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/oapi-codegen/runtime/types"
)

type base struct{ Tenant, Shadowed string }

type Extra struct{ Colour string }

// maybe is written as null when it is zero, as uuid.NullUUID is.
type maybe struct{ text *string }

func (m maybe) MarshalJSON() ([]byte, error)     { return json.Marshal(m.text) }
func (m *maybe) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &m.text) }

type order struct {
	base
	*Extra
	Shadowed *string
	Count    int64                  `json:"count"`
	Quoted   int64                  `json:"quoted,string,omitempty"`
	Day      types.Date             `json:"day,omitzero"`
	Times    map[string][]time.Time `json:"times"`
	Pair     [2]int                 `json:"pair,omitzero"`
	Maybe    maybe                  `json:"maybe"`
	Open     any                    `json:"open,omitempty"`
	Next     *order                 `json:"next"`
	Skipped  string                 `json:"-"`
}

func (o *order) Validate() error {
	if o.Count < 0 {
		return errors.New("the count is negative")
	}
	return nil
}

const least = `"tenant":"t","count":1,"times":null,"maybe":null`

func TestMisfitsAreNamedByTheirPath(t *testing.T) {
	for more, want := range map[string]string{
		`"unknown":1,"pair":null`:   "",
		`"quoted":"3"`:              "",
		`"day":"2031-03-04"`:        "",
		`"day":"4 March"`:           "payload.day is not a valid",
		`"count":null`:              "payload.count must not be null",
		`"count":1.5`:               "payload.count must be of the type int64",
		`"count":1e30`:              "payload.count must be of the type int64",
		`"count":-1`:                "payload is not valid: the count is negative",
		`"quoted":"three"`:          "payload.quoted must be a JSON string that holds",
		`"pair":[1,2,3]`:            "payload.pair must have 2 items",
		`"pair":[1,null]`:           "payload.pair[1] must not be null",
		`"times":{"a\n":["never"]}`: `payload.times["a\n"][0] is not a valid time.Time`,
		`"next":{}`:                 "payload.next.Tenant is missing",
		`"next":[]`:                 "payload.next must be of the type",
	} {
		_, err := Decode[order]("payload", []byte("{"+least+","+more+"}"))
		if (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("with %s: got %v, want %q", more, err, want)
		}
	}
}

func errorOf[T any](text string) string {
	if _, err := Decode[T]("payload", []byte(text)); err != nil {
		return err.Error()
	}
	return ""
}

func TestFieldsAreThoseOfEncodingJSON(t *testing.T) {
	type Money struct{ Amount, Scale int }
	type Priced struct {
		*Money
		Note *string
	}
	type tagged struct {
		Other int `json:"Tenant"`
	}
	type named struct {
		base `json:"owner"`
	}
	type cased struct {
		Lower int `json:"t"`
		Upper int `json:"T"`
	}
	type quoted struct {
		ID   int64 `json:"id,string"`
		Cost Money `json:"cost,string,omitzero"`
	}
	type unusable struct {
		Euros int `json:"€"`
	}
	for index, test := range []struct{ got, want string }{
		{errorOf[struct{ *Priced }](`{"Note":"n"}`), ""},
		{errorOf[struct{ *Priced }](`{"Scale":2}`), "payload.Amount is missing"},
		{errorOf[struct{ *Money }](`{"Amount":null,"Scale":2}`), "payload.Amount must not be null"},
		{errorOf[named](`{"owner":{}}`), "payload.owner.Tenant is missing"},
		{errorOf[struct {
			base
			tagged
		}](`{"Shadowed":"s"}`), "payload.Tenant is missing"},
		{errorOf[cased](`{"t":1}`), "payload.T is missing"},
		{errorOf[quoted](`{"id":"null"}`), "payload.id must not be null"},
		{errorOf[quoted](`{"id":"1","cost":{}}`), "payload.cost.Amount is missing"},
		{errorOf[unusable](`{"Euros":1}`), ""},
		{errorOf[map[int]bool](`{"one":true}`), `payload has the key "one", which is not a valid int`},
	} {
		if test.got != test.want {
			t.Errorf("case %d: got %q, want %q", index, test.got, test.want)
		}
	}
}

func TestLargeIntegersStayExact(t *testing.T) {
	got, err := Decode[*order]("payload", []byte(`{`+least+`,"count":9007199254740993,"open":9007199254740993}`))
	if err != nil || got.Count != 9007199254740993 || got.Open != json.Number("9007199254740993") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNoPayloadSuitsOnlyTypesThatRequireNothing(t *testing.T) {
	_, empty := Decode[struct{}]("payload", nil)
	_, pointer := Decode[*order]("payload", nil)
	if err := errors.Join(empty, pointer); err != nil {
		t.Error(err)
	}
	_, number := Decode[int]("payload", nil)
	_, instant := Decode[time.Time]("payload", nil)
	_, object := Decode[order]("payload", nil)
	if number == nil || instant == nil || object == nil {
		t.Errorf("got %v; %v; %v", number, instant, object)
	}
}

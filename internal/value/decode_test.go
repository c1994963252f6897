package value

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

func TestJSONKeepsOrderAndDigits(t *testing.T) {
	for text, want := range map[string]string{
		` {"b": 1, "a": [true, null, 1.50, -0.5e1], "b": 2} `:                                  `{"b":2,"a":[true,null,1.5,-5]}`,
		`[9007199254740993,-9007199254740993,1e21,1e-7]`:                                       `[9007199254740993,-9007199254740993,1e+21,1e-7]`,
		`[12345678901234567.89,-0.1234567890123456789010,99999999999999.99]`:                   `[12345678901234567.89,-0.123456789012345678901,99999999999999.99]`,
		`[4.4000000000000004,0.30000000000000004,2.500000000000000000000,90071992547409930.0]`: `[4.4,0.30000000000000004,2.5,90071992547409930]`,
		`"\ud83d\ude00 \u00e9\n<&>"`:                                                           `"😀 é\n<&>"`,
		`[{"a":1,"a":2},{"a":3},{"a":4,"b":{}},[]]`:                                            `[{"a":2},{"a":3},{"a":4,"b":{}},[]]`,
	} {
		if v, err := ParseJSON(text); err != nil || JSON(v) != want {
			t.Errorf("%s: got %s, %v", text, JSON(v), err)
		}
	}
}

func TestBadJSONGivesItsLineAndColumn(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"é\": 1,\n}": "line 3, column 1: expected a key in double quotes, found '}'",
		`["é" 2]`:          "line 1, column 6: expected ',' or ']', found '2'",
		`[1,]`:             "line 1, column 4: expected a value, found ']'",
		`{"a":`:            "line 1, column 6: expected a value, but the text ends",
		`01`:               "line 1, column 2: expected the end of the text, found '1'",
		`"\d"`:             `line 1, column 1: this string holds an unknown escape (a backslash is written \\)`,
	} {
		if _, err := ParseJSON(text); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestDeepJSONMeetsALimit(t *testing.T) {
	if _, err := ParseJSON(strings.Repeat("[", 1e6)); !errors.Is(err, fault.ErrLimit) {
		t.Fatal(err)
	}
}

func TestWrappersAreRemovedAndNothingIsEvaluated(t *testing.T) {
	for _, text := range []string{`/* <![CDATA[ */ {"a":1} /* ]]> */`, "//<![CDATA[\n{\"a\":1}\n//]]>", `<!-- {"a":1} -->`, `)]}',{"a":1}`,
		`while(1);{"a":1}`, `for(;;);{"a":1}`, `cb_1({"a":1});`, `var a.b = {"a":1};`, `window["s"]={"a":1}`, "\ufeff{\"a\":1}"} {
		if v, err := ParseWrappedJSON(text); err != nil || JSON(v) != `{"a":1}` {
			t.Errorf("%s: got %v, %v", text, v, err)
		}
	}
	if _, err := ParseWrappedJSON(`var a = {a: 1};`); err == nil {
		t.Error("JavaScript was read as JSON")
	}
}

func TestGoValuesConvertBothWays(t *testing.T) {
	now := time.Unix(1e9, 0)
	v, err := FromGo([]any{nil, now, int64(1<<53 + 1), struct{ B, A int }{1, 2}})
	if want := `[null,"2001-09-09T01:46:40.000Z",9007199254740993,{"B":1,"A":2}]`; err != nil || JSON(v) != want {
		t.Fatalf("got %s, %v", JSON(v), err)
	}
	back, err := ToGo(&Sourced{Value: v})
	if want := []any{nil, now, json.Number("9007199254740993"), map[string]any{"B": 1.0, "A": 2.0}}; err != nil || !reflect.DeepEqual(back, want) {
		t.Fatalf("got %v, %v", back, err)
	}
}

func FuzzParseJSON(f *testing.F) {
	f.Add(`{"a":[1,2.5e3,"\u00e9",null],"b":{}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := ParseJSON(text)
		if errors.Is(err, fault.ErrLimit) || err != nil && strings.Contains(err.Error(), "too large") {
			return
		}
		if (err == nil) != json.Valid([]byte(text)) || err == nil && !json.Valid([]byte(JSON(v))) {
			t.Fatalf("%q: %v", text, err)
		}
	})
}

func BenchmarkParseJSON(b *testing.B) {
	text := "[" + strings.Repeat(`{"id":12345,"name":"Brass hinge","price":12.5,"tags":["a","b"],"paid":true},`, 5000) + "0]"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = ParseJSON(text)
	}
}

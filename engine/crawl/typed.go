package crawl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// A Typed is a schema that was declared as a struct, with the means to fill one.
type Typed[T any] struct{ *Schema }

// SchemaOf makes a schema from the tags of a struct:
//
//	type Product struct {
//		URL   string   `json:"url"` // no selector: the page's
//		Name  string   `css:"h1"`
//		Price *float64 `css:".price"` // nil when there is none
//		Image string   `css:"img" attr:"src" type:"url"`
//		Tags  []string `xpath:"//ul[@id='tags']/li"`
//	}
//
// The tag css, xpath or jsonpath gives the selector, and `html:"true"` reads the inner HTML. A slice
// takes every match. A struct's fields look inside its own match, at any depth.
func SchemaOf[T any]() (Typed[T], error) {
	fields, err := fieldsOf(reflect.TypeFor[T](), map[reflect.Type]bool{})
	if err != nil {
		return Typed[T]{}, err
	}
	schema, err := NewSchema(fields...)
	return Typed[T]{schema}, err
}

// Decode fills a T from a record of the schema.
func (Typed[T]) Decode(record Record) (filled T, err error) {
	text, err := record.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(text, &filled)
	}
	return filled, err
}

func fieldsOf(t reflect.Type, open map[reflect.Type]bool) (fields []Field, err error) {
	if t.Kind() != reflect.Struct || open[t] {
		return nil, fmt.Errorf("%v cannot be a schema: it must be a struct that does not contain itself", t)
	}
	open[t] = true
	defer delete(open, t)
	for _, member := range reflect.VisibleFields(t) {
		field, err := fieldOf(member, open)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", t.Name(), member.Name, err)
		}
		if field.Selector != "" || len(field.Children) > 0 {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

func fieldOf(member reflect.StructField, open map[reflect.Type]bool) (field Field, err error) {
	name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
	field = Field{Field: cmp.Or(name, member.Name), Attr: member.Tag.Get("attr"), HTML: member.Tag.Get("html") == "true"}
	for _, kind := range []string{"css", "xpath", "jsonpath"} {
		if selector := member.Tag.Get(kind); selector != "" {
			field.Kind, field.Selector = kind, selector
		}
	}
	if hidden := !member.IsExported() || name == "-"; hidden && field.Selector != "" {
		return field, fmt.Errorf("it has a selector, but JSON cannot fill it")
	} else if hidden || member.Anonymous {
		return Field{}, nil
	}
	t := pointee(member.Type)
	if field.IsList = t.Kind() == reflect.Slice; field.IsList {
		t = pointee(t.Elem())
	}
	switch field.Type = cmp.Or(member.Tag.Get("type"), typeOf(t)); {
	case field.Type == "" && t.Kind() == reflect.Struct:
		field.Children, err = fieldsOf(t, open)
	case field.Type == "" && t.Kind() != reflect.Interface && field.Selector != "":
		err = fmt.Errorf("a %v cannot be read from a page", t)
	}
	return field, err
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func typeOf(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Time]():
		return "datetime"
	case t.Kind() == reflect.String:
		return "string"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt() || zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "float"
	}
	return ""
}

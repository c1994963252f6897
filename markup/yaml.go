package markup

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// YAMLOptions steer [ParseYAML]. The zero value gives plain values, as JSON would.
type YAMLOptions struct {
	TextScalars  bool // keep every scalar as written
	KeepSpelling bool // a number such as 0123 or 1.10 is a *value.Sourced that shows as written
	Warn         func(message string)
}

// ReadYAML reads YAML as data.
func ReadYAML(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	text, err := decode(ctx, source, options.Charsets(), nil)
	if err == nil {
		err = limits.Charge(ctx, yamlCost(text))
	}
	if err != nil {
		return nil, err
	}
	doc := layout.NewDocument(ctx, layout.KindJSON, "yaml", source.Name)
	if doc.Tree, err = ParseYAML(text, YAMLOptions{TextScalars: options.TextScalars, KeepSpelling: true, Warn: doc.Warn}); err != nil {
		return nil, err
	}
	return doc, nil
}

// ParseYAML reads YAML by the 1.2 core schema, whatever version it declares. Several documents give a list.
func ParseYAML(text string, options YAMLOptions) (any, error) {
	text = strings.ReplaceAll("\n"+text, "\n%YAML ", "\n#YAML ")[1:] // the parser refuses versions that it does not know
	reader := yamlReader{YAMLOptions: options, anchored: map[*yaml.Node]*anchoredValue{}}
	var documents []any
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fault.New("", "mend the file", "%w YAML: %s", fault.ErrDamaged, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		document, err := reader.read(node.Content[0], 0)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	switch len(documents) {
	case 0:
		return value.Null{}, nil
	case 1:
		return documents[0], nil
	}
	return documents, nil
}

type yamlReader struct {
	YAMLOptions
	anchored       map[*yaml.Node]*anchoredValue
	values, copied int64
}

// An anchoredValue is shared by its aliases, but counts as a copy, since writing it out makes one.
type anchoredValue struct {
	value any
	size  int64
}

func yamlError(node *yaml.Node, remedy, cause string) error {
	return fault.New("line "+strconv.Itoa(node.Line), remedy, "%w YAML: %s", fault.ErrDamaged, cause)
}

func (r *yamlReader) read(node *yaml.Node, depth int64) (read any, err error) {
	if err := limits.MarkupDepth.Check(depth); err != nil {
		return nil, err
	}
	if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") && r.Warn != nil {
		r.Warn("the YAML tag " + node.Tag + " is not known, so its plain value was read")
	}
	before := r.values
	r.values++
	switch node.Kind {
	case yaml.AliasNode:
		return r.alias(node)
	case yaml.SequenceNode:
		read, err = r.sequence(node, depth)
	case yaml.MappingNode:
		read, err = r.mapping(node, depth)
	default:
		read = r.scalar(node)
	}
	if node.Anchor != "" {
		r.anchored[node] = &anchoredValue{read, r.values - before}
	}
	return read, err
}

func (r *yamlReader) alias(node *yaml.Node) (any, error) {
	target := r.anchored[node.Alias]
	if target == nil {
		return nil, yamlError(node, "write the value out", "the alias *"+node.Value+" is inside its own anchor")
	}
	r.values += target.size
	r.copied += target.size
	return target.value, limits.YAMLAliases.Check(r.copied)
}

func (r *yamlReader) sequence(node *yaml.Node, depth int64) (_ []any, err error) {
	list := make([]any, len(node.Content))
	for i, item := range node.Content {
		if list[i], err = r.read(item, depth+1); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (r *yamlReader) mapping(node *yaml.Node, depth int64) (*value.Object, error) {
	object, written := value.NewObject(), make(map[string]bool, len(node.Content)/2)
	for i := 0; i+1 < len(node.Content); i += 2 {
		keyNode := node.Content[i]
		key, keyErr := r.read(keyNode, depth+1)
		member, err := r.read(node.Content[i+1], depth+1)
		if keyErr != nil || err != nil {
			return nil, errors.Join(keyErr, err)
		}
		name := keyNode.Value
		if keyNode.Kind != yaml.ScalarNode {
			name = value.Text(key)
		}
		switch {
		case keyNode.Tag == "!!merge":
			if !merge(object, member) {
				return nil, yamlError(keyNode, "give it a mapping or a list of mappings", "<< has nothing to merge")
			}
		case written[name]:
			return nil, yamlError(keyNode, "remove one of the two", "the key "+strconv.Quote(name)+" is repeated")
		default:
			written[name] = true
			object.Set(name, member)
		}
	}
	return object, nil
}

// merge adds the members that an object lacks. It reports whether from was fit to merge.
func merge(into *value.Object, from any) bool {
	switch from := from.(type) {
	case *value.Object:
		for key, member := range from.All() {
			if !into.Has(key) {
				into.Set(key, member)
			}
		}
		return true
	case []any:
		for _, item := range from {
			if !merge(into, item) {
				return false
			}
		}
		return true
	}
	return false
}

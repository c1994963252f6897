package outfile

import (
	"bufio"
	"cmp"
	"os"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/ocw-doc/ocw-doc/engine/mapping"
	"github.com/ocw-doc/ocw-doc/engine/sink"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// yamlList writes each record as a list of one, and such lists join into a longer one.
type yamlList struct {
	out     *bufio.Writer
	written int
}

func newYAML(file *os.File) sink.Sink { return &yamlList{out: bufio.NewWriterSize(file, 64<<10)} }

func (y *yamlList) Open(*mapping.Output) error { return nil }

func (y *yamlList) Write(record *sink.Record) error {
	members, err := value.ParseJSON(string(record.AppendJSON(nil, sink.WithSource)))
	if err != nil {
		return err
	}
	y.written++
	encoder := yaml.NewEncoder(y.out)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(yamlNode([]any{members})), encoder.Close())
}

func (y *yamlList) Close(bool) (sink.Result, error) {
	if y.written == 0 {
		_, _ = y.out.WriteString("[]\n") // Flush reports it
	}
	return sink.Result{Written: y.written}, y.out.Flush()
}

func yamlNode(v any) *yaml.Node {
	switch v := v.(type) {
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v {
			node.Content = append(node.Content, yamlNode(item))
		}
		return node
	case *value.Object:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for key, member := range v.All() {
			node.Content = append(node.Content, yamlNode(key), yamlNode(member))
		}
		return node
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v}
		if mayLoseType(v) {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value.JSON(v)}
}

// mayLoseType reports text that a YAML 1.1 reader could take for a number, a date or a boolean, or whose spacing a block could change.
func mayLoseType(text string) bool {
	switch strings.ToLower(text) {
	case "", "y", "n", "yes", "no", "on", "off":
		return true
	}
	return !unicode.IsLetter(rune(text[0])) && text[0] != '_' || strings.ContainsAny(text, "\n\r\t")
}

package sink

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/files"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// ReadFile yields the records of a JSON Lines file. An error ends the walk.
func ReadFile(path string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		if err := readFile(path, yield); err != nil {
			yield(Record{}, fault.InFile(path, err))
		}
	}
}

func readFile(path string, yield func(Record, error) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return files.Explain(path, err)
	}
	defer file.Close()
	text, _, err := charset.NewReader(file, charset.Labels{})
	if err != nil {
		return err
	}
	lines := bufio.NewReaderSize(text, 64<<10)
	for number := 1; ; number++ {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if value.Trim(line) != "" {
			record, err := ParseRecord(line)
			if err != nil {
				return fault.New(fmt.Sprint("line ", number), "give a JSON Lines file, with one record on each line", "%w", err)
			}
			if !yield(record, nil) {
				return nil
			}
		}
		if err != nil {
			return nil
		}
	}
}

// ParseRecord reads a record as [Record.AppendJSON] writes it.
func ParseRecord(line string) (Record, error) {
	parsed, err := value.ParseJSON(line)
	if err != nil {
		return Record{}, fmt.Errorf("not valid JSON (%w)", err)
	}
	members, ok := parsed.(*value.Object)
	if !ok {
		return Record{}, errors.New("not a JSON object")
	}
	record := Record{Data: []byte(value.JSON(members.Without("_source", "_key", "_origin"))), Key: members.Text("_key")}
	if members.Has("_origin") {
		record.Origin = []byte(value.JSON(members.Get("_origin")))
	}
	_ = json.Unmarshal([]byte(value.JSON(members.Get("_source"))), &record.Source) // another program's _source is no reason to refuse
	return record, nil
}

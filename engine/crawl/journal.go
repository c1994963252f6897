package crawl

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/ocw-doc/ocw-doc/internal/files"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A journal is the JSON Lines file that a crawl writes as it goes. Its mark, saved with the
// frontier, says how much of it belongs to finished jobs.
type journal struct {
	file *os.File
	out  *bufio.Writer
}

// markedTail is how much of a journal's end its mark vouches for.
const markedTail = 4096

func newJournal(file *os.File) *journal { return &journal{file, bufio.NewWriterSize(file, 64<<10)} }

// openJournal opens a file to add to it, on a line of its own.
func openJournal(path string, mode int) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|mode, 0o666)
	if err != nil {
		return nil, files.Explain(path, err)
	}
	j, last := newJournal(file), []byte{'\n'}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size > 0 {
		_, err = file.ReadAt(last, size-1)
	}
	if err != nil {
		return nil, errors.Join(files.Explain(path, err), file.Close())
	}
	if last[0] != '\n' {
		_ = j.out.WriteByte('\n') // a flush reports a failure
	}
	return j, nil
}

// reopenJournal cuts a file back to a mark. It gives nil if the mark is not that file's.
func reopenJournal(path, mark string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, files.Explain(path, err)
	}
	var length int64
	_, _ = fmt.Sscan(mark, &length) // a mark that is none will not match
	if found, _ := markAt(file, length); found != mark {
		return nil, file.Close()
	}
	_, err = file.Seek(length, io.SeekStart)
	if err = cmp.Or(err, file.Truncate(length)); err != nil {
		return nil, errors.Join(files.Explain(path, err), file.Close())
	}
	return newJournal(file), nil
}

func markAt(file *os.File, length int64) (string, error) {
	tail := make([]byte, min(max(length, 0), markedTail))
	if _, err := file.ReadAt(tail, length-int64(len(tail))); err != nil {
		return "", err
	}
	return fmt.Sprint(length, crc32.ChecksumIEEE(tail)), nil
}

func (j *journal) write(record Record) error {
	line, err := value.AppendJSON(j.out.AvailableBuffer(), record.Data)
	if err == nil {
		_, err = j.out.Write(append(line, '\n'))
	}
	return j.explain(err)
}

// flush makes what was written durable, and gives its mark.
func (j *journal) flush() (string, error) {
	if err := cmp.Or(j.out.Flush(), j.file.Sync()); err != nil {
		return "", j.explain(err)
	}
	length, err := j.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return "", j.explain(err)
	}
	return markAt(j.file, length)
}

func (j *journal) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", j.file.Name(), err)
}

// eachRecord reads a journal back.
func eachRecord(path string, visit func(Record) error) error {
	file, err := os.Open(path)
	if err != nil {
		return files.Explain(path, err)
	}
	defer file.Close()
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadString('\n')
		if err == io.EOF {
			return nil
		}
		parsed, parseErr := value.ParseJSON(line)
		data, _ := parsed.(*value.Object)
		if err = cmp.Or(err, parseErr); err != nil || data.Len() == 0 {
			return fmt.Errorf("%s: a line is no record: %w", path, cmp.Or(err, errors.New("it has no fields")))
		}
		if err := visit(Record{Data: data, URL: value.Text(data.At(0))}); err != nil {
			return err
		}
	}
}

// Package sink writes records: to a stream, to memory, or to a file whose extension picks the format.
//
// A file is written beside its target and renamed at the end, so a run that fails never
// destroys the one before it.
package sink

import "github.com/ocw-doc/ocw-doc/engine/mapping"

// A Sink takes the records of a run, one at a time.
type Sink interface {
	Open(output *mapping.Output) error
	// Write must not keep the record or its bytes; it may keep a [Record.Clone].
	Write(record *Record) error
	// Close ends the output. complete is false when the run failed or was interrupted.
	Close(complete bool) (Result, error)
}

// A Keyed sink knows which records it holds already, which resuming needs.
type Keyed interface {
	Has(key string) (bool, error)
}

// A Flusher is told when a run pauses between records, so that readers see what there is.
type Flusher interface {
	Flush() error
}

// Result says what a sink did.
type Result struct {
	Written  int    `json:"written"`
	Location string `json:"location,omitempty"`
	// Notes tell the user of something done to keep data safe.
	Notes []string `json:"notes,omitempty"`
}

// Memory keeps records in a list.
type Memory struct{ Records []Record }

// Open implements [Sink].
func (m *Memory) Open(*mapping.Output) error { return nil }

// Write implements [Sink].
func (m *Memory) Write(record *Record) error {
	m.Records = append(m.Records, record.Clone())
	return nil
}

// Close implements [Sink].
func (m *Memory) Close(bool) (Result, error) { return Result{Written: len(m.Records)}, nil }

// Func is a sink that calls a function with each record.
func Func(write func(*Record) error) Sink { return &funcSink{write: write} }

type funcSink struct {
	write   func(*Record) error
	written int
}

func (f *funcSink) Open(*mapping.Output) error { return nil }

func (f *funcSink) Write(record *Record) error {
	f.written++
	return f.write(record)
}

func (f *funcSink) Close(bool) (Result, error) { return Result{Written: f.written}, nil }

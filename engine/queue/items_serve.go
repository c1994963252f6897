package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/engine/ledger"
	"github.com/ocw-doc/ocw-doc/engine/pool"
	"github.com/ocw-doc/ocw-doc/engine/sink"
)

// browserTries is how often an item runs when the browser dies under it each time.
const browserTries = 3

func (s *shift) serveItems(ctx context.Context) error {
	source, options := &itemSource{shift: s, working: ctx}, s.worker.Own
	options.Options, options.Dedupe = s.options, ""
	options.Sink = sink.Func(func(*engine.Record) error { return nil }) // each item keeps its own
	if s.spec.Trace {
		options.OnEvent, options.OnWarning = source.events.add, nil
	} else {
		options.OnWarning = source.events.add
	}
	_, err := engine.Work(ctx, s.set, source, options)
	return cmp.Or(source.failure(), err)
}

// An itemSource gives a shift's tasks to worker mode.
type itemSource struct {
	shift   *shift
	working context.Context
	running sync.Map // *engine.Item to runningItem
	events  mailbag[engine.Event]

	mu  sync.Mutex
	err error
}

type runningItem struct {
	*task
	survived func() error
}

func (i *itemSource) failure() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.err
}

func receiptKey(task string) string { return "receipt." + task }

// Next implements [engine.Source].
func (i *itemSource) Next(ctx context.Context) (*engine.Item, error) {
	if err := i.failure(); err != nil {
		return nil, err
	}
	t, ok, err := i.shift.next(ctx)
	if !ok {
		return nil, err
	}
	return i.begin(t)
}

func (i *itemSource) begin(t *task) (*engine.Item, error) {
	var stored itemTask
	if err := t.decode(&stored); err != nil {
		return nil, t.giveBack(err)
	}
	item, job := stored.item(), i.shift.job
	survived, err := t.risk(0)
	if errors.Is(err, errDeadly) {
		item.Err = err
	} else if err != nil {
		return nil, t.giveBack(err)
	}
	// An item that was sent is never run again, so its records must outlive this worker first.
	item.Secure = func(records []engine.Record) error {
		return job.put(job.exists, receiptKey(t.name), asJSON(keep(records)))
	}
	i.running.Store(item, runningItem{t, survived})
	return item, nil
}

// Finish implements [engine.Finisher].
func (i *itemSource) Finish(item *engine.Item, ended engine.ItemResult) {
	found, _ := i.running.LoadAndDelete(item)
	err := i.finish(found.(runningItem), ended)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.err = cmp.Or(i.err, err)
}

func (i *itemSource) finish(t runningItem, ended engine.ItemResult) error {
	if err := t.survived(); err != nil {
		return t.giveBack(err)
	}
	if ended.Report.ErrorKind == "browser" && ended.Ledger != ledger.Held && t.deliveries < browserTries {
		return t.giveBack(nil)
	}
	result := itemResult{ItemResult: ended, Kept: keep(ended.Records), Rejected: ended.Rejects, Events: i.events.empty()}
	result.Report.Variant = nil // the item's vars, which its task has
	if t.deliveries > 1 && ended.Ledger != "" && len(ended.Records) == 0 {
		if err := t.recoverReceipt(&result); err != nil {
			return t.giveBack(err)
		}
	}
	return t.finish(i.working, asJSON(result))
}

// recoverReceipt gives an item the records that it made under a worker that was then lost.
func (t *task) recoverReceipt(result *itemResult) error {
	job := t.shift.job
	msg, err := job.store.get(job.exists, receiptKey(t.name))
	if msg == nil || err != nil {
		return err
	}
	if result.Outcome == pool.Success {
		result.Report.StoppedBy = "" // it was this job that sent it
	}
	return json.NewDecoder(job.unpack(job.exists, msg.Header, msg.Data)).Decode(&result.Kept)
}

// Package agent works through a web site towards a goal, one decision at a time.
//
// [Run] repeats three things in strict sequence: ask the [Decider] what to do, save the decision, do it.
// A step that fails is told to the decider, and the run goes on. With a folder for its state, a run
// that was stopped, by a bound, an error or a crash, carries on from its id.
//
// The agent stays on the site of its start URL, unless the network options list the allowed hosts.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ocw-doc/ocw-doc/engine/assist"
	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// DefaultSteps bounds a run whose options do not.
const DefaultSteps = 50

// Why a run ended. Only after EndStopped is it finished.
const (
	EndStopped   = "stopped"
	EndStepLimit = "step limit"
	EndBudget    = "budget"
	EndError     = "error"
	EndCancelled = "cancelled"
)

// Options describe a run. It needs Start and Goal, or else Resume, and an Assistant or a Decider.
type Options struct {
	Start, Goal string
	Browser     bool   // use a browser, whose tab lasts from step to step. Actions also need Loading.Resolver.
	Resume      string // the id of an unfinished run
	Dir         string // where runs are saved; "" saves nothing
	MaxSteps    int    // of the whole run, with the steps before it was resumed

	Assistant *assist.Assistant // decides unless there is a Decider, and keeps the budget
	Decider   Decider

	Loading    crawl.Loading
	Locale     string
	Validate   crawl.Validator // crawl.Validate by default
	Processors []crawl.Processor

	// Keep is given all the records of a finished run. If it fails, the run stays saved.
	Keep    func([]crawl.Record) error
	OnBegin func(id string)
	OnStep  func(number int, decision Decision, outcome Outcome)
}

// A Result is a run so far, with what came before it was resumed.
type Result struct {
	ID        string
	End       string
	Reason    string // the decider's, for stopping
	Records   []crawl.Record
	Decisions []Decision
	Visited   []string
	Steps     int
	Usage     assist.Usage
}

// Run gives each new record to emit. After a crash, emit may get the record of the last step again.
// The error is nil only if the decider stopped the run. There is a result whenever the run began.
func Run(ctx context.Context, options Options, emit func(crawl.Record) error) (_ *Result, err error) {
	if options.Decider == nil && options.Assistant == nil {
		return nil, errors.New("an agent needs a model or a decider")
	}
	saved, err := open(options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, saved.close()) }()
	r := &run{Options: options, state: saved, emit: emit}
	if r.Decider == nil {
		r.Decider = ModelDecider(options.Assistant)
	}
	if r.Validate == nil {
		r.Validate = crawl.Validate
	}
	if r.Assistant != nil {
		saved.Budget = r.Assistant.Carry(saved.Usage, saved.Budget)
	}
	if r.site, err = openSite(ctx, options.Loading, saved); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.site.close()) }()
	if err := r.arrive(ctx); err != nil {
		return nil, err
	}
	if r.OnBegin != nil {
		r.OnBegin(saved.ID)
	}
	return r.conclude(ctx, r.loop(ctx))
}

type run struct {
	Options
	state *state
	site  *site
	emit  func(crawl.Record) error
}

var errStepLimit = errors.New("the limit of steps is reached")

func (r *run) loop(ctx context.Context) error {
	s := r.state
	for s.Last.Kind != OutcomeStopped {
		if s.Steps == len(s.Decisions) { // otherwise the last decision was saved, and its step did not end
			if s.Steps >= s.MaxSteps {
				return fmt.Errorf("%w: %d; raise --max-steps", errStepLimit, s.MaxSteps)
			}
			decision, err := r.Decider.Decide(ctx, r.view())
			if err != nil {
				return err
			}
			s.Decisions = append(s.Decisions, decision)
			if err := r.save(); err != nil {
				return err
			}
		}
		decision := s.Decisions[s.Steps]
		outcome, err := r.execute(ctx, decision)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		s.Steps, s.Last = s.Steps+1, outcome
		if err := r.save(); err != nil {
			return err
		}
		if r.OnStep != nil {
			r.OnStep(s.Steps, decision, outcome)
		}
	}
	return nil
}

func (r *run) save() error {
	if r.Assistant != nil {
		r.state.Usage = r.Assistant.Usage()
	}
	return r.state.save()
}

func (r *run) conclude(ctx context.Context, cause error) (*Result, error) {
	s := r.state
	cause = errors.Join(cause, r.save())
	result := &Result{ID: s.ID, End: EndError, Decisions: s.Decisions, Visited: s.Visited, Steps: s.Steps, Usage: s.Usage}
	for _, saved := range s.Records {
		parsed, _ := value.ParseJSON(saved.Data) // extract wrote it
		data, _ := parsed.(*value.Object)
		result.Records = append(result.Records, crawl.Record{URL: saved.URL, Data: data})
	}
	switch {
	case cause == nil:
		result.End, result.Reason = EndStopped, s.Last.Reason
		return result, r.finish(result)
	case ctx.Err() != nil:
		result.End = EndCancelled
	case errors.Is(cause, errStepLimit):
		result.End = EndStepLimit
	case errors.Is(cause, assist.ErrBudget):
		result.End = EndBudget
	}
	return result, cause
}

// finish forgets the run, but only once its records are safe.
func (r *run) finish(result *Result) error {
	if r.Keep != nil {
		if err := r.Keep(result.Records); err != nil {
			result.End = EndError
			return err
		}
	}
	return r.state.remove()
}

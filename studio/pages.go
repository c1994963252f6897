package studio

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// pagePatience is how long a page gets to do what it is asked.
const pagePatience = 30 * time.Second

var errNoPage = errors.New("Studio is running, but no page is open; open the address that it printed in a browser") //nolint:staticcheck // a name

// pages are the browser pages that are watching, and the questions that they have yet to answer.
type pages struct {
	mu       sync.Mutex
	watching []chan question // the newest last
	waiting  map[string]chan pageAnswer
}

type question struct {
	ID        string `json:"id"`
	Operation string `json:"operation"`
	Arguments any    `json:"arguments"`
}

type pageAnswer struct {
	ID     string          `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error"`
}

func (p *pages) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// watch passes questions to a page for as long as it is open.
func (s *Server) watch(ctx context.Context, _ nothing, send func(any)) error {
	p, questions := &s.pages, make(chan question)
	p.locked(func() { p.watching = append(p.watching, questions) })
	defer p.locked(func() {
		p.watching = slices.DeleteFunc(p.watching, func(c chan question) bool { return c == questions })
	})
	send(question{Operation: "hello"})
	for {
		select {
		case q := <-questions:
			send(q)
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Server) answer(_ context.Context, answer pageAnswer) (nothing, error) {
	s.pages.locked(func() {
		if waiting := s.pages.waiting[answer.ID]; waiting != nil {
			delete(s.pages.waiting, answer.ID)
			waiting <- answer
		}
	})
	return nothing{}, nil
}

// ask has the newest page do something. extra is how long that may take, beyond the usual.
func (p *pages) ask(ctx context.Context, operation string, arguments any, extra time.Duration) (json.RawMessage, error) {
	q, answered := question{rand.Text(), operation, arguments}, make(chan pageAnswer, 1)
	var page chan question
	p.locked(func() {
		if p.waiting == nil {
			p.waiting = map[string]chan pageAnswer{}
		}
		if p.waiting[q.ID] = answered; len(p.watching) > 0 {
			page = p.watching[len(p.watching)-1]
		}
	})
	defer p.locked(func() { delete(p.waiting, q.ID) })
	if page == nil {
		return nil, errNoPage
	}
	silent := fmt.Errorf("the Studio page gave no answer in %s; bring it to the front, or reload it", pagePatience+extra)
	ctx, cancel := context.WithTimeoutCause(ctx, pagePatience+extra, silent)
	defer cancel()
	for {
		select {
		case page <- q:
			page = nil
		case answer := <-answered:
			if answer.Error != "" {
				return nil, errors.New(answer.Error)
			}
			return answer.Result, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

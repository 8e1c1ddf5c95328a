package dialog

import (
	"context"
	"errors"
	"time"

	"github.com/keel/keel/asset/stream"
)

// attempts is how often a script reads a batch before it gives up.
const attempts = 3

// Script is one performance of scripted dialog. It holds the batch that plays and the next.
type Script struct {
	manager *Manager
	contents

	current, next  *stream.Handle[*bank]
	cursor         int // The number of the next batch.
	failures       int
	retry          time.Time
	err            error
	voice          *Voice
	closed         bool
	starvedSamples int
}

// Script starts to load the first batch of a script. Play it to its end, or close it.
func (m *Manager) Script(name string) (*Script, error) {
	table, ok := m.scripts[name]
	if !ok {
		return nil, unknown("script", name, m.scripts)
	}
	return &Script{manager: m, contents: table, next: m.cache.Acquire(table.Banks[0])}, nil
}

// poll returns the next batch if it has arrived, and reads it again if it failed.
func (s *Script) poll() *bank {
	if s.closed || s.err != nil || s.cursor == len(s.Banks) {
		return nil
	}
	if s.next == nil {
		if time.Now().Before(s.retry) {
			return nil
		}
		s.next = s.manager.cache.Acquire(s.Banks[s.cursor])
	}
	b, err := s.next.Get()
	if err != nil && !errors.Is(err, stream.ErrLoading) {
		s.next.Release()
		s.next, s.retry = nil, time.Now().Add(retryAfter)
		if s.failures++; s.failures == attempts {
			s.err = err
		}
	}
	return b
}

// advance returns the next batch's takes, and starts to load the one after. It returns none
// if that batch is late, and ended if there will be no more.
func (s *Script) advance() (takes []bankLine, ended bool) {
	b := s.poll()
	if b == nil {
		return nil, s.err != nil || s.cursor == len(s.Banks)
	}
	s.current.Release()
	s.current, s.next, s.failures = s.next, nil, 0
	s.cursor++
	s.poll()
	return b.lines, false
}

// Ready reports whether the script has started, or would start at once.
func (s *Script) Ready() bool {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	return !s.closed && (s.poll() != nil || s.cursor > 0)
}

// Wait returns once the next batch is in memory, if there is one. Before Play, that is the first.
// A mixer that runs faster than real time calls it before each read.
func (s *Script) Wait(ctx context.Context) error {
	for {
		s.manager.mutex.Lock()
		arrived, now := s.poll() != nil, *s
		s.manager.mutex.Unlock()
		switch {
		case now.err != nil:
			return now.err
		case arrived || now.cursor == len(now.Banks):
			return nil
		case now.closed:
			return ErrClosed
		case ctx.Err() != nil:
			return ctx.Err()
		case now.next != nil:
			_, _ = now.next.Wait(ctx) // The next turn finds out how it went.
		default:
			select {
			case <-time.After(time.Until(now.retry)):
			case <-ctx.Done():
			}
		}
	}
}

// Play starts the script, as one voice that goes through all its lines. If the script is not
// ready, that begins with silence. A second call, or one after Close, returns nil.
func (s *Script) Play() *Voice { return s.manager.play(s.start()) }

func (s *Script) start() *Voice {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	if s.voice != nil || s.closed {
		return nil
	}
	s.voice = &Voice{manager: s.manager, rate: s.Rate, script: s, done: s.free}
	s.voice.takes, _ = s.advance()
	return s.voice
}

// Gap is how much silence has been played for want of a batch.
func (s *Script) Gap() time.Duration {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	return duration(s.starvedSamples, s.Rate)
}

// Err returns why a batch could not be read, in three attempts. The script ends before that batch.
func (s *Script) Err() error {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	s.poll()
	return s.err
}

// Close stops the script, and frees its batches.
func (s *Script) Close() {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	if s.voice != nil {
		s.voice.stop()
	}
	s.free()
}

func (s *Script) free() {
	s.current.Release()
	s.next.Release()
	s.closed = true
}

package dialog

import (
	"context"
	"errors"
	"time"
)

// ErrClosed means that a speaker or a script was used after its Close.
var ErrClosed = errors.New("it is closed")

// Speaker is someone in the world who has a character's lines.
type Speaker struct {
	manager   *Manager
	character *character
	closed    bool
}

// Speaker registers one, and starts to load a bank for it unless its character has one already.
// Close it when it leaves the world.
func (m *Manager) Speaker(character string) (*Speaker, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	c := m.characters[character]
	if c == nil {
		return nil, unknown("character", character, m.characters)
	}
	c.speakers++
	c.update()
	return &Speaker{manager: m, character: c}, nil
}

// Ready reports whether the speaker can answer every event that its character has a line for.
// Once it is, it stays so until it is closed.
func (s *Speaker) Ready() bool {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	return s.ready()
}

func (s *Speaker) ready() bool {
	s.character.update()
	return !s.closed && s.character.current.bank != nil
}

// Wait returns once the speaker is ready, or with the error of the bank that it waited for.
// It may be called again, and then waits for another bank.
func (s *Speaker) Wait(ctx context.Context) error {
	for waited := false; ; {
		s.manager.mutex.Lock()
		ready, closed, c := s.ready(), s.closed, *s.character
		s.manager.mutex.Unlock()
		switch {
		case closed:
			return ErrClosed
		case ready:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case c.err != nil && waited:
			return c.err
		case c.next.handle != nil:
			_, _ = c.next.handle.Wait(ctx) // The next turn finds out how it went.
			waited = true
		default:
			select {
			case <-time.After(time.Until(c.retry)):
			case <-ctx.Done():
			}
		}
	}
}

// Err returns why the latest bank failed to load, or nil if it arrived. A ready speaker keeps
// the bank that it has meanwhile, and the others are tried in turn.
func (s *Speaker) Err() error {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	s.character.update()
	return s.character.err
}

// Say starts a line for an event. It returns nil if the speaker is not ready, or has no line for it.
// Rather than wait for the disk, it repeats a line.
func (s *Speaker) Say(event string) *Voice { return s.manager.play(s.say(event)) }

func (s *Speaker) say(event string) *Voice {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	c := s.character
	if !s.ready() || c.Events[event] <= 0 {
		return nil
	}
	line := c.choose(event)
	name := c.current.name
	hold := c.cache.Acquire(name)
	c.playing[name]++
	c.update()
	return &Voice{manager: s.manager, speaker: s, rate: c.Rate, takes: []bankLine{*line}, done: func() {
		hold.Release()
		if c.playing[name]--; c.playing[name] == 0 {
			delete(c.playing, name)
		}
		c.update()
	}}
}

// Close unregisters the speaker. The last of a character frees its banks, except that a line
// that is playing keeps its own until it ends.
func (s *Speaker) Close() {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	if s.closed {
		return
	}
	s.closed = true
	c := s.character
	if c.speakers--; c.speakers == 0 {
		c.current.release()
		c.next.release()
	}
}

package dialog

import (
	"errors"
	"fmt"
	"time"

	"github.com/keel/keel/asset/stream"
)

// maxBanks bounds a character's memory however many speak for it: the bank in use, the next,
// and old ones whose lines are still playing.
const maxBanks = 3

// character is what its speakers share, so that none says what another just did.
type character struct {
	contents
	name  string
	cache *stream.Cache[*bank]

	speakers      int
	current, next slot
	cursor        int            // The bank to load after those.
	playing       map[string]int // Voices, by bank.
	said          map[string]int // Lines from the current bank, by event.
	last          map[string]int // One more than the number of the latest line, by event.
	err           error
	retry         time.Time
}

// slot is a bank that is held. The zero slot is none.
type slot struct {
	name   string
	handle *stream.Handle[*bank]
	bank   *bank // Once it has arrived.
}

func (s *slot) release() {
	s.handle.Release()
	*s = slot{}
}

// update takes delivery of the next bank, and orders another if there is room.
func (c *character) update() {
	if c.next.handle != nil && c.next.bank == nil {
		b, err := c.next.handle.Get()
		if err == nil {
			err = c.check(b)
		}
		if err == nil {
			c.next.bank, c.err = b, nil
		} else if !errors.Is(err, stream.ErrLoading) {
			c.next.release()
			c.err, c.retry = err, time.Now().Add(retryAfter)
		}
	}
	if c.current.bank == nil && c.next.bank != nil {
		c.rotate()
	}
	if c.speakers == 0 || c.next.handle != nil || c.current.bank != nil && len(c.Banks) == 1 || c.err != nil && time.Now().Before(c.retry) {
		return
	}
	if c.Banks[c.cursor] == c.current.name {
		c.cursor = (c.cursor + 1) % len(c.Banks)
	}
	held := len(c.playing)
	if c.current.bank != nil && c.playing[c.current.name] == 0 {
		held++
	}
	if held >= maxBanks {
		if c.current.bank != nil {
			return
		}
		for c.playing[c.Banks[c.cursor]] == 0 { // A newcomer shares a bank with the voices of those who left.
			c.cursor = (c.cursor + 1) % len(c.Banks)
		}
	}
	c.next = slot{name: c.Banks[c.cursor], handle: c.cache.Acquire(c.Banks[c.cursor])}
	c.cursor = (c.cursor + 1) % len(c.Banks)
}

func (c *character) check(b *bank) error {
	for event := range c.Events {
		if _, count := b.line(event, 0); count == 0 {
			return fmt.Errorf("%s: %w", c.next.name, errLayout)
		}
	}
	return nil
}

func (c *character) rotate() {
	c.current.release()
	c.current, c.next = c.next, slot{}
	clear(c.said)
}

// choose returns a line from the current bank, after moving on to the next if this one would
// repeat itself and that one is here.
func (c *character) choose(event string) *bankLine {
	t, count := c.current.bank.line(event, c.said[event])
	stale := c.said[event] >= count || t.Number+1 == c.last[event]
	if stale && count < c.Events[event] && c.next.bank != nil {
		c.rotate()
		t, _ = c.current.bank.line(event, 0)
	}
	c.said[event]++
	c.last[event] = t.Number + 1
	return t
}

// line returns an event's nth line, counting round and round, and how many it has here.
func (b *bank) line(event string, n int) (t *bankLine, count int) {
	first := 0 // An event's lines lie together.
	for i := range b.lines {
		if b.lines[i].Event == event {
			if count++; count == 1 {
				first = i
			}
		}
	}
	if count == 0 {
		return nil, 0
	}
	return &b.lines[first+n%count], count
}

package stream

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/keel/keel/internal/base/inputfile"
)

// readers is how many files a cache reads at once: enough that one slow file holds up no other.
const readers = 8

// The reasons for which a handle has no value, though its file may be sound.
var (
	// ErrLoading means that a file has not arrived yet.
	ErrLoading = errors.New("the file is still loading")
	// ErrReleased means that a handle was used after its Release.
	ErrReleased = errors.New("the handle was released")
)

// Cache loads cooked files of one format in the background, and shares each among its holders.
// A file leaves memory with the last of them, so a cache needs no closing. Its methods and those
// of its handles are safe for concurrent use, and only [Handle.Wait] waits for the disk.
type Cache[T any] struct {
	fsys   fs.FS
	format Format
	parse  func([]byte) (T, error)
	slots  chan struct{}

	mutex   sync.Mutex
	entries map[string]*entry[T]
	stats   Stats
}

// Stats says what a cache holds.
type Stats struct {
	// Files counts those that are held, whether or not they have arrived.
	Files int
	// Bytes is the size of their payloads, and PeakBytes the most that it has been.
	Bytes, PeakBytes int64
	// Loads counts the reads that have been asked for.
	Loads int
}

type entry[T any] struct {
	name    string
	holders int
	cancel  context.CancelFunc
	done    chan struct{}
	value   T
	err     error
	bytes   int64
}

// NewCache returns a cache of the files in fsys; nil stands for the operating system's.
// parse turns a checked payload, which it may keep, into a value. It runs in the background.
func NewCache[T any](fsys fs.FS, format Format, parse func(payload []byte) (T, error)) *Cache[T] {
	return &Cache[T]{fsys: fsys, format: format, parse: parse, slots: make(chan struct{}, readers), entries: map[string]*entry[T]{}}
}

// Acquire returns a handle on a file, and starts to load it unless someone holds it already.
// A file that failed to load is read again.
func (c *Cache[T]) Acquire(name string) *Handle[T] {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := c.entries[name]
	if e == nil {
		ctx, cancel := context.WithCancel(context.Background())
		e = &entry[T]{name: name, cancel: cancel, done: make(chan struct{}), err: ErrLoading}
		c.entries[name] = e
		c.stats.Loads++
		go c.load(ctx, e)
	}
	e.holders++
	return &Handle[T]{c, e}
}

// Stats returns the present figures.
func (c *Cache[T]) Stats() Stats {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stats.Files = len(c.entries)
	return c.stats
}

func (c *Cache[T]) load(ctx context.Context, e *entry[T]) {
	defer close(e.done)
	c.slots <- struct{}{}
	payload, err := c.format.Read(ctx, c.fsys, e.name)
	<-c.slots
	var value T
	if err == nil {
		value, err = c.parse(payload)
		err = inputfile.Named(e.name, err)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e.holders == 0 {
		return
	}
	if e.err = err; err != nil {
		c.forget(e)
		return
	}
	e.value, e.bytes = value, int64(len(payload))
	c.stats.Bytes += e.bytes
	c.stats.PeakBytes = max(c.stats.PeakBytes, c.stats.Bytes)
}

func (c *Cache[T]) forget(e *entry[T]) {
	e.cancel()
	c.stats.Bytes -= e.bytes
	if c.entries[e.name] == e {
		delete(c.entries, e.name)
	}
}

// Handle keeps a file in memory until it is released.
type Handle[T any] struct {
	cache *Cache[T]
	entry *entry[T]
}

// Get returns the value, or [ErrLoading], or why the file was refused.
func (h *Handle[T]) Get() (value T, err error) {
	h.cache.mutex.Lock()
	defer h.cache.mutex.Unlock()
	if h.entry == nil {
		return value, ErrReleased
	}
	return h.entry.value, h.entry.err
}

// Wait is [Handle.Get] once the file has arrived or failed.
func (h *Handle[T]) Wait(ctx context.Context) (value T, err error) {
	h.cache.mutex.Lock()
	e := h.entry
	h.cache.mutex.Unlock()
	if e != nil {
		select {
		case <-e.done:
		case <-ctx.Done():
			return value, ctx.Err()
		}
	}
	return h.Get()
}

// Release lets go of the file. It does nothing the second time, or on a nil handle.
func (h *Handle[T]) Release() {
	if h == nil {
		return
	}
	h.cache.mutex.Lock()
	defer h.cache.mutex.Unlock()
	if e := h.entry; e != nil {
		if e.holders--; e.holders == 0 {
			h.cache.forget(e)
		}
		h.entry = nil
	}
}

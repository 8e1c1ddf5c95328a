package scene

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/nodelog"
)

// internals is a nodelog.Scene.
type internals Scene

func init() { nodelog.Register(func(s any) any { return (*internals)(s.(*Scene)) }) }

func (s *internals) Log() *nodelog.Log { return &s.log }

func (s *internals) Appearances() []Appearance { return s.appearances }

func (s *internals) AppendReplaced(ids []NodeID, since uint64) []NodeID {
	first := len(ids)
	for chunk := range s.log.Chunks(since) {
		for i := range s.log.Changed(nodelog.Replaced, chunk, since).In(chunk) {
			ids = append(ids, (*Scene)(s).id(int32(i)))
		}
	}
	slices.SortFunc(ids[first:], func(a, b NodeID) int {
		return cmp.Compare(s.log.Last(nodelog.Replaced, a.Index()), s.log.Last(nodelog.Replaced, b.Index()))
	})
	return ids
}

func (s *internals) StandsIn(id NodeID) bool {
	for i := id.index; s.slots[i].ranged; i = s.slots[i].parent {
		if (*Scene)(s).content(i).Range.standsIn() {
			return true
		}
	}
	return false
}

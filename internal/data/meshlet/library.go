package meshlet

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/keel/keel/internal/base/parallel"
)

// Version rises whenever an encoded Library changes its layout, or Build its results.
const Version = 2

// Library is hierarchies that were built ahead of time, by a checksum of what they were built from. Nil is empty.
type Library struct{ byKey map[uint64]*Hierarchy }

// bytesOf is for types with no padding. Every machine with a Vulkan driver that Keel supports is little-endian.
func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// KeyOf returns a checksum of what a hierarchy is built from, but for the neighbours.
func KeyOf(m Mesh, o Options) uint64 {
	lists := [...][]byte{
		bytesOf(m.Indices), bytesOf(m.Positions), bytesOf(m.Normals), bytesOf(m.UV[0]), bytesOf(m.UV[1]), bytesOf(m.Colors), bytesOf(m.Tangents),
		bytesOf([]bool{o.Simplify, o.Rigid, o.Foliage}),
	}
	sums := make([]uint32, 2*len(lists))
	parallel.For(len(sums), 1+len(sums)*sharedTriangles/max(len(m.Indices), 1), func(first, end int) {
		for i := first; i < end; i++ {
			sums[i] = crc32.Update(uint32(len(lists[i/2])), [...]*crc32.Table{castagnoli, crc32.IEEETable}[i%2], lists[i/2])
		}
	})
	hash := sha256.Sum256(bytesOf(sums))
	return binary.LittleEndian.Uint64(hash[:])
}

// Add builds a mesh's hierarchy, unless it has that already.
func (l *Library) Add(m Mesh, o Options) {
	if l.byKey == nil {
		l.byKey = map[uint64]*Hierarchy{}
	}
	if key := KeyOf(m, o); l.byKey[key] == nil {
		l.byKey[key] = Build(m, o)
	}
}

// Find returns a mesh's hierarchy, or nil if it has none that fits. A file can claim any key, so it looks at every index.
func (l *Library) Find(m Mesh, o Options) *Hierarchy {
	if l == nil {
		return nil
	}
	h := l.byKey[KeyOf(m, o)]
	if h == nil || len(m.Indices) == 0 || 3*h.Triangles(0) != len(m.Indices) || !o.Rigid && len(h.Added) > 0 ||
		!allBelow(h.Indices[:len(m.Indices)], len(m.Positions)) || !allBelow(h.Indices[len(m.Indices):], len(m.Positions)+len(h.Added)) ||
		slices.ContainsFunc(h.Added, func(v Vertex) bool { return int(v.Source) >= len(m.Positions) }) {
		return nil
	}
	return h
}

func allBelow(indices []uint32, limit int) bool {
	var past atomic.Bool
	parallel.For(len(indices), 1<<18, func(first, end int) {
		if int(slices.Max(indices[first:end])) >= limit {
			past.Store(true)
		}
	})
	return !past.Load()
}

// entry comes before a hierarchy's clusters, indices and vertices.
type entry struct{ Key, Clusters, Indices, Added uint64 }

// Encode returns the same bytes for the same meshes.
func (l *Library) Encode() []byte {
	var parts [][]byte
	for _, key := range slices.Sorted(maps.Keys(l.byKey)) {
		h := l.byKey[key]
		head := entry{key, uint64(len(h.Clusters)), uint64(len(h.Indices)), uint64(len(h.Added))}
		parts = append(parts, bytesOf([]entry{head}), bytesOf(h.Clusters), bytesOf(h.Indices), bytesOf(h.Added))
	}
	return slices.Concat(parts...)
}

var errMalformed = errors.New("its clusters are malformed")

// DecodeLibrary takes data from anywhere, and keeps it.
func DecodeLibrary(data []byte) (*Library, error) {
	l := &Library{map[uint64]*Hierarchy{}}
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%unsafe.Alignof(Cluster{}) != 0 {
		data = slices.Clone(data)
	}
	for len(data) > 0 {
		var head entry
		size, err := binary.Decode(data, binary.LittleEndian, &head)
		if err != nil {
			return nil, errMalformed
		}
		h := new(Hierarchy)
		data = data[size:]
		if !take(&data, &h.Clusters, head.Clusters) || !take(&data, &h.Indices, head.Indices) || !take(&data, &h.Added, head.Added) || !h.isSound() {
			return nil, errMalformed
		}
		l.byKey[head.Key] = h
	}
	return l, nil
}

func take[T any](data *[]byte, into *[]T, count uint64) bool {
	if count > uint64(len(*data))/uint64(unsafe.Sizeof(*new(T))) {
		return false
	}
	if count > 0 {
		*into = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*data))), count)
	}
	*data = (*data)[len(bytesOf(*into)):]
	return true
}

// isSound reports whether the clusters are in order, and share out the indices as assemble does.
func (h *Hierarchy) isSound() bool {
	finest, coarser := 0, 3*h.Triangles(0)
	for i := range h.Clusters {
		c, next := &h.Clusters[i], &coarser
		if c.Own.Error == 0 {
			next = &finest
		}
		ordered := 0 <= c.Own.Error && c.Own.Error < c.Parent.Error && cmp.Compare(c.Parent.Error, h.Clusters[max(i-1, 0)].Parent.Error) <= 0
		if !ordered || c.Triangles < 1 || c.Triangles > MaxTriangles || int(c.FirstIndex) != *next {
			return false
		}
		*next += 3 * int(c.Triangles)
	}
	return coarser == len(h.Indices) && (len(h.Clusters) == 0 || h.Roots() > 0)
}

package gltf

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/keel/keel/asset/gltf/internal/meshopt"
)

// meshoptJSON is the extension's object: on a buffer it has only Fallback, and on a view the rest.
type meshoptJSON struct {
	Buffer     ref     `json:"buffer"`
	ByteOffset integer `json:"byteOffset"`
	ByteLength integer `json:"byteLength"`
	ByteStride integer `json:"byteStride"`
	Count      integer `json:"count"`
	Mode       string  `json:"mode"`
	Filter     string  `json:"filter"`
	// Fallback marks a buffer that is only for readers without the extension.
	Fallback bool `json:"fallback"`
}

type meshoptExtensions struct {
	Vendor  *meshoptJSON `json:"EXT_meshopt_compression"`
	Khronos *meshoptJSON `json:"KHR_meshopt_compression"`
}

func (e meshoptExtensions) meshopt() *meshoptJSON { return cmp.Or(e.Khronos, e.Vendor) }

// planInflation leaves each compressed view to be decoded by whichever job first reads it.
func (l *loader) planInflation() error {
	l.inflated = map[int]func() ([]byte, error){}
	for i, view := range l.doc.BufferViews {
		if packed := view.Extensions.meshopt(); packed != nil {
			if err := l.budget.spend(int(view.ByteLength), 1); err != nil {
				return fmt.Errorf("buffer view %d: %w", i, err)
			}
			l.inflated[i] = sync.OnceValues(func() ([]byte, error) { return l.inflate(packed, int(view.ByteLength)) })
		}
	}
	return nil
}

func (l *loader) inflate(packed *meshoptJSON, length int) ([]byte, error) {
	data, err := l.span(packed.Buffer, packed.ByteOffset, packed.ByteLength)
	if err != nil {
		return nil, err
	}
	count, stride := int(packed.Count), int(packed.ByteStride)
	if uint64(count)*uint64(stride) != uint64(length) {
		return nil, fmt.Errorf("its %d compressed elements of %d bytes do not make its %d bytes", count, stride, length)
	}
	return meshopt.Decode(data, meshopt.Layout{Mode: packed.Mode, Filter: packed.Filter, Count: count, Stride: stride})
}

package gltf

import (
	"fmt"

	"github.com/keel/keel/scene"
)

// The modes of a primitive.
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// mode returns how a primitive's indices are to be read. Draco gives a list even for a strip.
func (p *primitiveJSON) mode() integer {
	mode := or(p.Mode, modeTriangles)
	if mode == modeTriangleStrip && p.Extensions.Draco != nil {
		return modeTriangles
	}
	return mode
}

// toList turns indices of any mode into a plain list. Those at the end that complete no
// line or triangle are dropped, as a GPU would.
func toList(mode integer, indices []uint32) (scene.Topology, []uint32, error) {
	var list []uint32
	count := len(indices)
	switch mode {
	case modePoints:
		return scene.Points, indices, nil
	case modeLines:
		return scene.Lines, indices[:count-count%2], nil
	case modeTriangles:
		return scene.Triangles, indices[:count-count%3], nil
	case modeLineLoop, modeLineStrip:
		for i := 1; i < count; i++ {
			list = append(list, indices[i-1], indices[i])
		}
		if mode == modeLineLoop && count > 1 {
			list = append(list, indices[count-1], indices[0])
		}
		return scene.Lines, list, nil
	case modeTriangleStrip, modeTriangleFan:
		for i := range count - 2 {
			a, b, c := indices[i], indices[i+1+i%2], indices[i+2-i%2]
			if mode == modeTriangleFan {
				a, b, c = indices[i+1], indices[i+2], indices[0]
			}
			// A repeated vertex only joins one strip to the next.
			if a != b && b != c && c != a {
				list = append(list, a, b, c)
			}
		}
		return scene.Triangles, list, nil
	}
	return 0, nil, fmt.Errorf("mode %d is unknown", mode)
}

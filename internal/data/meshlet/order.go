package meshlet

// cacheSize is the number of vertices that a GPU is assumed to remember.
const cacheSize = 16

// fanOrder orders a cluster's triangles for the vertex cache, as Tipsify does:
// it emits the fan around a vertex, then moves to one that is still in the cache.
type fanOrder struct {
	// local numbers the mesh's vertices from 1 within the cluster. It is all zero between clusters.
	local []uint16
}

func newFanOrder(vertices int) fanOrder { return fanOrder{make([]uint16, vertices)} }

func (o fanOrder) append(out, indices []uint32, triangles []item) []uint32 {
	const corners = 3 * MaxTriangles
	var (
		vertices [corners + 1]struct{ lastCorner, live, cachedAt int } // corners count from 1 too
		previous [corners + 1]int                                      // the vertex's corner before this one
		emitted  [MaxTriangles]bool
		buffer   [corners]uint16
		count    uint16
	)
	triangle := func(t int) []uint32 { return indices[3*int(triangles[t].triangle):][:3] }
	for t := range triangles {
		for k, index := range triangle(t) {
			if o.local[index] == 0 {
				count++
				o.local[index] = count
			}
			v, corner := &vertices[o.local[index]], 3*t+k+1
			previous[corner], v.lastCorner = v.lastCorner, corner
			v.live++
		}
	}

	start, clock, recent := len(out), cacheSize+1, buffer[:0]
	for unvisited := uint16(1); unvisited <= count; {
		if vertices[unvisited].live == 0 {
			unvisited++
			continue
		}
		for hub := unvisited; hub != 0; {
			fan := len(recent)
			for corner := vertices[hub].lastCorner; corner != 0; corner = previous[corner] {
				t := (corner - 1) / 3
				if emitted[t] {
					continue
				}
				emitted[t] = true
				for _, index := range triangle(t) {
					out, recent = append(out, index), append(recent, o.local[index])
					v := &vertices[o.local[index]]
					v.live--
					if clock-v.cachedAt > cacheSize {
						v.cachedAt = clock
						clock++
					}
				}
			}
			// The oldest vertex whose fan fits in the cache is next, or else the newest with any triangle left.
			hub = 0
			oldest := 0
			for _, id := range recent[fan:] {
				if v := &vertices[id]; v.live > 0 && clock-v.cachedAt > oldest && clock-v.cachedAt+2*v.live <= cacheSize {
					hub, oldest = id, clock-v.cachedAt
				}
			}
			for ; hub == 0 && len(recent) > 0; recent = recent[:len(recent)-1] {
				if id := recent[len(recent)-1]; vertices[id].live > 0 {
					hub = id
				}
			}
		}
	}
	for _, index := range out[start:] {
		o.local[index] = 0
	}
	return out
}

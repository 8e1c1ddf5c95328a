package meshlet

// cacheSize is the number of vertices that a GPU is assumed to remember.
const cacheSize = 16

// inCacheOrder yields a cluster's triangles in an order that suits the vertex cache, as Tipsify does:
// it emits the fan around a vertex, then moves to one that is still in the cache.
func inCacheOrder(indices []uint32, triangles []item, yield func(triangle uint32)) {
	const corners = 3 * MaxTriangles
	var (
		vertices [corners + 1]struct{ lastCorner, live, cachedAt int } // corners count from 1 too
		previous [corners + 1]int                                      // the vertex's corner before this one
		emitted  [MaxTriangles]bool
		buffer   [corners]uint16
		local    [corners]uint16 // The vertices, numbered from 1.
	)
	var numbers numbering
	numbers.reset(corners)
	for t := range triangles {
		for k, index := range indices[3*int(triangles[t].index):][:3] {
			local[3*t+k] = uint16(numbers.of(index)) + 1
			v, corner := &vertices[local[3*t+k]], 3*t+k+1
			previous[corner], v.lastCorner = v.lastCorner, corner
			v.live++
		}
	}

	count, clock, recent := uint16(len(numbers.keys)), cacheSize+1, buffer[:0]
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
				yield(triangles[t].index)
				for _, id := range local[3*t:][:3] {
					recent = append(recent, id)
					v := &vertices[id]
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
}

package draco

import "cmp"

// The orders in which an Edgebreaker mesh may store an attribute's values.
const depthFirst, byPredictionDegree = 0, 1

// traversal is the order of an attribute's values: one for each vertex of its table.
type traversal struct {
	*cornerTable
	reachedAt []int32 // For each value, the corner at which its vertex was reached.
	place     []int32 // For each vertex, its value.
}

type traversalKey struct {
	table  *cornerTable
	method byte
}

// value returns the place of a corner's value.
func (t *traversal) value(corner int32) int { return int(t.place[t.vertex[corner]]) }

func (d *decoder) traverse(key traversalKey) (*traversal, error) {
	if t, ok := d.traversals[key]; ok {
		return t, nil
	}
	faces, vertices := len(key.table.vertex)/3, len(key.table.leftmost)
	if err := cmp.Or(d.reserve(faces, 5), d.reserve(vertices, 9)); err != nil {
		return nil, err
	}
	t := &traversal{key.table, make([]int32, 0, vertices), unset(vertices)}
	w := walker{traversal: t, done: make([]bool, faces)}
	walk := w.depthFirst
	if key.method == byPredictionDegree {
		walk, w.approached = w.bestPredictedFirst, make([]bool, vertices)
	}
	for face := range int32(faces) {
		if !w.done[face] {
			w.reach(3*face + 1)
			w.reach(3*face + 2)
			walk(3 * face)
		}
	}
	d.traversals[key] = t
	return t, nil
}

// walker visits the faces of one component after another. It enters a face at the corner
// across from the edge that it came by.
type walker struct {
	*traversal
	done       []bool // For each face.
	approached []bool // For each vertex, whether a face that can predict it is waiting.
	waiting    [3][]int32
}

// reach gives a corner's vertex the next value, and reports whether it had none.
func (w *walker) reach(corner int32) bool {
	place := &w.place[w.vertex[corner]]
	if *place != none {
		return false
	}
	*place, w.reachedAt = int32(len(w.reachedAt)), append(w.reachedAt, corner)
	return true
}

func (w *walker) open(corner int32) bool { return corner != none && !w.done[corner/3] }

// pop returns the newest corner of the first stack that has one whose face is open, or none.
func (w *walker) pop() int32 {
	for i := range w.waiting {
		for stack := &w.waiting[i]; len(*stack) > 0; {
			corner := (*stack)[len(*stack)-1]
			if *stack = (*stack)[:len(*stack)-1]; w.open(corner) {
				return corner
			}
		}
	}
	return none
}

func (w *walker) depthFirst(corner int32) {
	for corner != none {
		w.done[corner/3] = true
		// The spiral around a new inner vertex comes to the left face by itself.
		spiral := w.reach(corner) && !w.onBoundary(w.vertex[corner])
		if left := w.left(corner); !spiral && w.open(left) {
			w.waiting[0] = append(w.waiting[0], left)
		}
		if corner = w.right(corner); !w.open(corner) {
			corner = w.pop()
		}
	}
}

// bestPredictedFirst takes the faces that bring no new vertex, then those whose new vertex has
// been approached from two sides, then the rest.
func (w *walker) bestPredictedFirst(corner int32) {
	for ; corner != none; corner = w.pop() {
		w.done[corner/3] = true
		w.reach(corner)
		for _, neighbour := range [...]int32{w.left(corner), w.right(corner)} {
			if !w.open(neighbour) {
				continue
			}
			rank := 0
			if vertex := w.vertex[neighbour]; w.place[vertex] == none {
				if rank = 2; w.approached[vertex] {
					rank = 1
				}
				w.approached[vertex] = true
			}
			w.waiting[rank] = append(w.waiting[rank], neighbour)
		}
	}
}

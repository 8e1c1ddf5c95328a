package fluid

import "github.com/go-gl/mathgl/mgl32"

const (
	// A wall's cushion holds a particle at rest, and the gap is the closest that any comes.
	cushion, gap  = 0.3, 0.05
	wallStiffness = 0.3
	wallDamping   = 0.1
)

// walls are the level's shapes. The first four are the sides of the box.
type walls struct {
	regions []region
	links   []wallLink // Each cell's list of those near it. Link 0 ends a list.
}

type wallLink struct{ region, next int32 }

// SetWalls replaces the shapes that the fluid collides with. They take no heat. To move one, call
// it again with the rest in the same order: only what is near a changed shape wakes up.
func (f *Fluid) SetWalls(shapes ...Shape) error {
	if err := checkShapes(shapes...); err != nil {
		return err
	}
	w, size := &f.walls, f.options.Size
	var sides [4]Shape
	for i, at := range [...]mgl32.Vec2{{-0.5, 0.5}, {1.5, 0.5}, {0.5, -0.5}, {0.5, 1.5}} {
		sides[i] = Shape{Center: mgl32.Vec2{at[0] * size[0], at[1] * size[1]}, Size: size}
	}
	count := 0
	for _, list := range [...][]Shape{sides[:], shapes} {
		for _, s := range list {
			r := f.region(s)
			if count == len(w.regions) {
				w.regions = append(w.regions, region{})
			}
			if old := &w.regions[count]; *old != r {
				f.cellsNear(old, cushion, f.wake)
				f.cellsNear(&r, cushion, f.wake)
				*old = r
			}
			count++
		}
	}
	for i := range w.regions[count:] {
		f.cellsNear(&w.regions[count+i], cushion, f.wake)
	}
	w.regions = w.regions[:count]
	f.listWalls()
	return nil
}

func (f *Fluid) listWalls() {
	w := &f.walls
	for i := range f.cells {
		f.cells[i].walls = 0
	}
	w.links = append(w.links[:0], wallLink{})
	for i := range w.regions {
		f.cellsNear(&w.regions[i], fastest+gap, func(cell int32) {
			w.links = append(w.links, wallLink{int32(i), f.cells[cell].walls})
			f.cells[cell].walls = int32(len(w.links) - 1)
		})
	}
}

// collide changes a velocity so that the next move ends outside a list's walls, however thin they are.
func (w *walls) collide(list int32, x, y, vx, vy float32) (float32, float32) {
	pushed := false
	for link := list; link != 0; link = w.links[link].next {
		distance, nx, ny := w.regions[w.links[link].region].distance(x, y)
		away, push := vx*nx+vy*ny, float32(0)
		if distance < cushion {
			push = max(wallStiffness*(cushion-max(distance, 0))-wallDamping*away, 0)
		}
		push = max(push, min(gap-distance, fastest/4)-away)
		vx, vy, pushed = vx+push*nx, vy+push*ny, pushed || push > 0
	}
	// In a corner, one wall may have pushed it at another.
	for link := list; pushed && link != 0; link = w.links[link].next {
		distance, nx, ny := w.regions[w.links[link].region].distance(x, y)
		if distance > 0 && distance+vx*nx+vy*ny < min(distance, gap)/2 {
			return 0, 0
		}
	}
	return vx, vy
}

// clear reports whether a point is at least so far from a list's walls.
func (w *walls) clear(list int32, x, y, room float32) bool {
	for ; list != 0; list = w.links[list].next {
		if distance, _, _ := w.regions[w.links[list].region].distance(x, y); distance < room {
			return false
		}
	}
	return true
}

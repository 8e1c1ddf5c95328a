package stage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/scene"
)

// index finds the things of one kind by name, so that no section has to search the scene.
type index[T any] map[string][]T

func (x index[T]) add(name string, thing T) { x[name] = append(x[name], thing) }

// nearest words the few names that are most like one that is missing.
func (x index[T]) nearest(name string) string { return listNearest(name, slices.Collect(maps.Keys(x))) }

// first returns the earliest thing of a name.
func (x index[T]) first(kind, name string) (none T, err error) {
	if things := x[name]; len(things) > 0 {
		return things[0], nil
	}
	return none, fmt.Errorf("there is no %s %.60q; %s", kind, name, x.nearest(name))
}

// names is what sections may refer to.
type names struct {
	cameras, lights index[scene.NodeID]
	primitives      index[*scene.Primitive] // By their materials' names.
}

// named indexes the scene when it is first called, which must be after the models and caches are in it.
func (l *loader) named() *names {
	if l.names != nil {
		return l.names
	}
	l.names = &names{index[scene.NodeID]{}, index[scene.NodeID]{}, index[*scene.Primitive]{}}
	seen := map[*scene.Mesh]bool{nil: true}
	for id, n := range l.scene.Nodes() {
		if n.Camera != nil {
			l.names.cameras.add(cmp.Or(n.Camera.Name, n.Name), id)
		}
		if n.Light.Kind != scene.NoLight {
			l.names.lights.add(n.Name, id)
		}
		l.names.addMesh(n.Mesh, seen)
		for _, v := range n.Variants {
			l.names.addMesh(v.Mesh, seen)
		}
	}
	return l.names
}

func (n *names) addMesh(mesh *scene.Mesh, seen map[*scene.Mesh]bool) {
	if seen[mesh] {
		return
	}
	seen[mesh] = true
	for i := range mesh.Primitives {
		if p := &mesh.Primitives[i]; p.Material != nil {
			n.primitives.add(p.Material.Name, p)
		}
	}
}

func indexEmitters(s *scene.Scene) index[*fx.Player] {
	emitters := index[*fx.Player]{}
	for id, player := range s.Effects() {
		n, _ := s.Node(id)
		emitters.add(n.Name, player)
	}
	return emitters
}

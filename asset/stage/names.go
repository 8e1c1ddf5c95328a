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

// names is what sections may refer to, but for the stage's own lights and cameras.
type names struct {
	lightsAndCameras []scene.NodeID
	nodes            index[scene.NodeID]     // Made only if it is needed.
	primitives       index[*scene.Primitive] // By their materials' names.
	materials        index[*scene.Material]
}

// named indexes the scene when it is first called, which must be after the models and caches are in it.
func (l *loader) named() *names {
	if l.names != nil {
		return l.names
	}
	l.names = &names{primitives: index[*scene.Primitive]{}, materials: index[*scene.Material]{}}
	seen := map[any]bool{(*scene.Mesh)(nil): true}
	for id, n := range l.scene.Nodes() {
		if (n.Camera != nil || n.Light.Kind != scene.NoLight) && l.ownByID[id] == nil {
			l.names.lightsAndCameras = append(l.names.lightsAndCameras, id)
		}
		for _, v := range n.Variants { // These go first, so that the order is the same whichever is shown.
			l.names.addMesh(v.Mesh, seen)
		}
		l.names.addMesh(n.Mesh, seen)
	}
	return l.names
}

func (n *names) addMesh(mesh *scene.Mesh, seen map[any]bool) {
	if seen[mesh] {
		return
	}
	seen[mesh] = true
	for i := range mesh.Primitives {
		if p := &mesh.Primitives[i]; p.Material != nil {
			if n.primitives.add(p.Material.Name, p); !seen[p.Material] {
				n.materials.add(p.Material.Name, p.Material)
			}
			seen[p.Material] = true
		}
	}
}

func (l *loader) inheritedNodes() index[scene.NodeID] {
	names := l.named()
	if names.nodes == nil {
		names.nodes = index[scene.NodeID]{}
		for id, n := range l.scene.Nodes() {
			if l.ownByID[id] == nil {
				names.nodes.add(n.Name, id)
			}
		}
	}
	return names.nodes
}

// lightsAndCameras lists the stage's own first.
func (l *loader) lightsAndCameras() (all []scene.NodeID) {
	for _, o := range slices.Concat(l.own["sun"], l.own["camera"], l.own["light"]) {
		all = append(all, o.id)
	}
	return append(all, l.named().lightsAndCameras...)
}

// cameras is for the last steps, and indexes the lights too.
func (l *loader) cameras() index[scene.NodeID] {
	if l.cameraIndex == nil {
		l.cameraIndex, l.lightIndex = index[scene.NodeID]{}, index[scene.NodeID]{}
		for _, id := range l.lightsAndCameras() {
			n, _ := l.scene.Node(id)
			if n.Camera != nil {
				l.cameraIndex.add(cmp.Or(n.Camera.Name, n.Name), id)
			}
			if n.Light.Kind != scene.NoLight {
				l.lightIndex.add(n.Name, id)
			}
		}
	}
	return l.cameraIndex
}

func (l *loader) lamps() index[scene.NodeID] {
	l.cameras()
	return l.lightIndex
}

func indexEmitters(s *scene.Scene) index[*fx.Player] {
	emitters := index[*fx.Player]{}
	for id, player := range s.Effects() {
		n, _ := s.Node(id)
		emitters.add(n.Name, player)
	}
	return emitters
}

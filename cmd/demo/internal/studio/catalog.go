package studio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/scene"
)

// catalog lists what no edit adds or removes.
type catalog struct {
	objects   []object
	materials []material
	variants  []string
	bounds    scene.Box
	// nodes has those that the page has been told of, by their items.
	nodes map[string]scene.NodeID
}

type object struct {
	id        scene.NodeID
	lowerName string
}

type material struct {
	*scene.Material
	section stage.Section
}

func newCatalog(e *stage.Editor) catalog {
	const mostObjects = 1 << 17 // The rest can still be clicked on.
	c := catalog{variants: e.World.Variants(scene.NodeID{}), bounds: e.World.Bounds(), nodes: map[string]scene.NodeID{}}
	for id := range e.World.Meshes(scene.NodeID{}) {
		n, _ := e.World.Node(id)
		if c.objects = append(c.objects, object{id, strings.ToLower(cmp.Or(n.Name, n.Mesh.Name))}); len(c.objects) == mostObjects {
			break
		}
	}
	for m, section := range e.Materials() {
		c.materials = append(c.materials, material{m, section})
	}
	return c
}

// itemOf names a thing for the page, in a way that outlasts a reload.
func itemOf(s stage.Section) string {
	if isOwn(s) {
		return fmt.Sprint(s.Key, "/", s.Index)
	}
	return fmt.Sprint(s.Key, "/", s.Occurrence, "/", s.Name)
}

func (l *live) item(id scene.NodeID) string {
	item := itemOf(l.Node(id))
	l.nodes[item] = id
	return item
}

// node returns that of an item, or zero.
func (l *live) node(item string) scene.NodeID {
	matches := func(id scene.NodeID) bool {
		_, exists := l.World.Node(id)
		return exists && l.item(id) == item
	}
	if key, _, _ := strings.Cut(item, "/"); key == item || key == "material" {
		return scene.NodeID{}
	} else if matches(l.nodes[item]) {
		return l.nodes[item]
	}
	candidates := l.LightsAndCameras()
	for i := 0; strings.HasPrefix(item, "node/") && i < len(l.objects); i++ {
		candidates = append(candidates, l.objects[i].id)
	}
	if i := slices.IndexFunc(candidates, matches); i >= 0 {
		return candidates[i]
	}
	return scene.NodeID{}
}

// material returns the first for which a function holds, or nil.
func (l *live) material(is func(material) bool) *material {
	if i := slices.IndexFunc(l.materials, is); i >= 0 {
		return &l.materials[i]
	}
	return nil
}

// sun returns the one that the sky follows, or would.
func (l *live) sun() scene.NodeID {
	for _, id := range l.LightsAndCameras() {
		if l.World.Light(id).Kind == scene.Directional {
			return cmp.Or(l.World.Environment.Sky.Sun, id)
		}
	}
	return scene.NodeID{}
}

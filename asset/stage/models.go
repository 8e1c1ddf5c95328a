package stage

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/scene"
)

// model is a glTF file, which may stand on the stage many times.
type model struct {
	file      os.FileInfo
	scene     *scene.Scene
	clips     []scene.Animation // All of them; scene holds those that are to be inserted.
	clipNames index[int]

	nodes, lights int
}

// fileStamp is alike for all paths to one file, and for few other files.
type fileStamp struct{ size, modified int64 }

func (l *loader) readModel(t *table) {
	t.require("file")
	path, root := l.path(t, "file"), readRoot(t)
	root.Movable = t.flag("movable", false)
	if distance := t.number("draw-distance", span{0, 1e9}, 0); distance > 0 {
		root.Range = &scene.DrawRange{MaxDistance: distance}
	}
	animation, given := t.get("animation")
	if _, isName := animation.(string); given && !isName && animation != false {
		t.refuse("animation", `the name of a clip, or "none"`)
	}
	variant := t.text("variant")
	var m *model
	l.modelSteps = append(l.modelSteps, func() (err error) {
		if m, err = l.model(path); err == nil {
			err = l.makeRoom(m)
		}
		return t.blame("file", err)
	})
	l.later(func() (err error) {
		if m.scene.Animations, err = m.choose(animation); err != nil {
			return t.errorAt("animation", err)
		}
		root.Name = cmp.Or(root.Name, m.scene.Name)
		defer scaleCameras(m.scene, root.Transform)()
		if err := l.scene.SetVariant(l.scene.Insert(m.scene, root), variant); err != nil {
			return t.errorAt("variant", noVariant(m.scene, variant))
		}
		return nil
	})
}

// readRoot returns the node that places a file.
func readRoot(t *table) scene.Node {
	scale := t.extent("scale", span{-1e6, 1e6})
	if slices.ContainsFunc(scale[:], func(s float32) bool { return mgl32.Abs(s) < 1e-6 }) {
		t.fail("scale", "scale is %s, which flattens the model", describe(t.values["scale"]))
	}
	n := t.turnedNode(scale)
	n.Shadows = readShadows(t)
	return n
}

var shadowKinds = map[string]scene.Shadows{"inset": scene.InsetShadow, "contact": scene.ContactShadow, "capsule": scene.CapsuleShadow}

func readShadows(t *table) (set scene.Shadows) {
	const takes = `a list of any of "inset", "contact" and "capsule"`
	for _, item := range typed[[]any](t, "shadows", takes, nil) {
		word, _ := item.(string)
		kind, ok := shadowKinds[strings.ToLower(word)]
		if !ok {
			t.fail("shadows", "shadows holds %s; it takes %s", describe(item), takes)
		}
		set |= kind
	}
	return set
}

// model loads a file once, however its path is spelled.
func (l *loader) model(path string) (*model, error) {
	if m := l.models[path]; m != nil {
		return m, nil
	}
	file, err := inputfile.CheckFS(l.FS, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	stamp := fileStamp{file.Size(), file.ModTime().UnixNano()}
	for _, m := range l.lookalikes[stamp] {
		if os.SameFile(m.file, file) {
			l.models[path] = m
			return m, nil
		}
	}
	loaded, err := gltf.Options{
		AllowOutside: l.AllowOutside, DeferImages: l.DeferImages, FS: l.FS, Workers: l.Workers, Progress: l.reportFile,
	}.LoadContext(l.ctx, path)
	if err != nil {
		return nil, err
	}
	m := &model{file: file, scene: loaded, clips: loaded.Animations, clipNames: index[int]{}}
	for i, clip := range m.clips {
		m.clipNames.add(clip.Name, i)
	}
	for _, name := range loaded.Files {
		l.noteFile(name)
	}
	loaded.Files = nil // Every Insert would search the stage's for each.
	m.nodes, m.lights = countNodes(loaded)
	if l.models[path] = m; os.SameFile(file, file) { // It can tell only the operating system's files apart.
		l.lookalikes[stamp] = append(l.lookalikes[stamp], m)
	}
	l.scene.Warnings = append(l.scene.Warnings, loaded.Warnings...)
	return m, nil
}

func countNodes(s *scene.Scene) (nodes, lights int) {
	for _, n := range s.Nodes() {
		if nodes++; n.Light.Kind != scene.NoLight {
			lights++
		}
	}
	return nodes, lights
}

// makeRoom counts one more copy of a model, and its root, against the limits.
func (l *loader) makeRoom(m *model) error {
	switch l.nodes, l.lights = l.nodes+m.nodes+1, l.lights+m.lights; {
	case l.nodes > limits.Nodes:
		return fmt.Errorf("with it, the stage has over %d nodes", limits.Nodes)
	case l.lights > limits.Lights:
		return fmt.Errorf("with it, the stage has over %d lights", limits.Lights)
	}
	return nil
}

// choose returns the clips that the value of an animation key stands for: all, if there is none.
func (m *model) choose(animation any) ([]scene.Animation, error) {
	if animation == nil {
		return m.clips, nil
	}
	name, isName := animation.(string)
	switch found := m.clipNames[name]; {
	case isName && len(found) > 0:
		return m.clips[found[0] : found[0]+1], nil
	case !isName || strings.EqualFold(name, "none"):
		return nil, nil
	case len(m.clips) == 0:
		return nil, fmt.Errorf("%s has no animations", m.scene.Name)
	}
	return nil, fmt.Errorf("%s has no animation %.60q; %s", m.scene.Name, name, m.clipNames.nearest(name))
}

func noVariant(s *scene.Scene, name string) error {
	names := s.Variants(scene.NodeID{})
	if names == nil {
		return fmt.Errorf("%s has no variants", s.Name)
	}
	return fmt.Errorf("%s has no variant %.60q; %s", s.Name, name, listNearest(name, names))
}

// shownVariant is the one that the stage has given to all its models, and the meshes that they had.
type shownVariant struct {
	name   string
	before map[scene.NodeID]*scene.Mesh
}

func (l *loader) readVariant(root *table) {
	name := root.text("variant")
	l.lastly(func() error {
		if name == l.variant.name {
			return nil
		}
		for id, mesh := range l.variant.before {
			n, _ := l.scene.Node(id)
			n.Mesh = mesh
			_ = l.scene.Set(id, n) // The host may have removed it.
		}
		if l.variant = (shownVariant{before: map[scene.NodeID]*scene.Mesh{}}); name == "" {
			return nil
		}
		for id, n := range l.scene.Nodes() {
			if n.Variants != nil {
				l.variant.before[id] = n.Mesh
			}
		}
		if l.scene.SetVariant(scene.NodeID{}, name) != nil {
			return l.unmatched(root, "variant", noVariant(l.scene, name))
		}
		l.variant.name = name
		return nil
	})
}

package stage

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/scene"
)

// Editor keeps an open stage in step with a text that changes, without loading its models again.
type Editor struct {
	// Stage is as the latest text that was accepted describes it. Its World is always the same scene.
	Stage

	loader     *loader
	path, text string
}

// Edit is [Options.Open] for a text that need not be saved yet. The files that it names are found from path.
func (o Options) Edit(ctx context.Context, path, text string) (*Editor, error) {
	l, err := o.open(ctx, path, text)
	if err != nil {
		return nil, err
	}
	l.ctx, l.Progress = context.Background(), nil
	for _, id := range l.named().lightsAndCameras {
		l.original(id) // Before a clip moves it, or its parent.
	}
	return &Editor{l.stage(), l, path, text}, nil
}

// Revise makes the stage as another text describes it. That may differ in view, variant, lut, [settings],
// [environment], [sun], [fog], [sequence], [[light]], [[camera]], [[material]] and [[node]]. It touches only what
// has changed, and returns the materials among that, for Renderer.UpdateMaterial. If it fails, the stage is as it was.
func (e *Editor) Revise(text string) (changed []*scene.Material, err error) {
	l := e.loader
	if err = l.revise(text); err == nil {
		e.text, changed = text, l.updatedMaterials
	} else {
		err = fmt.Errorf("%s:%w", e.path, err)
		_ = l.revise(e.text) // Only a file that has since gone can fail it, and the first error says more.
	}
	e.Stage = l.stage()
	return changed, err
}

func (l *loader) revise(text string) error {
	root, err := parseStage(text)
	if err != nil {
		return err
	}
	l.pass = newPass()
	l.readLook(root)
	l.readSections(root, true)
	for _, key := range slices.Sorted(maps.Keys(l.fixed)) {
		if value, _ := root.get(key); !tomlfile.Equal(value, l.fixed[key]) {
			return root.errorAt(key, errors.New(key+" has changed, for which the stage must be opened again"))
		}
	}
	if err := root.firstError(); err != nil {
		return err
	}
	return l.runSteps()
}

// Section says where a stage's text describes a light, a camera, a material or any other node, or where it would.
type Section struct {
	// Key is "sun", "light" or "camera" for those that the stage adds, and Index is then the place in that list.
	// For all that it only changes, Key is "node" or "material".
	Key   string
	Index int
	Name  string
	// Occurrence tells apart those of one name that the stage only changes. It is zero if there is one alone.
	Occurrence int
}

// Node returns a node's section.
func (e *Editor) Node(id scene.NodeID) Section {
	n, _ := e.World.Node(id)
	if o := e.loader.ownByID[id]; o != nil {
		return Section{Key: o.key, Index: o.index, Name: n.Name}
	}
	s := Section{Key: "node", Name: n.Name}
	if namesakes := e.loader.inheritedNodes()[n.Name]; len(namesakes) > 1 {
		s.Occurrence, _ = slices.BinarySearchFunc(namesakes, id, func(a, b scene.NodeID) int { return a.Index() - b.Index() })
		s.Occurrence++
	}
	return s
}

// LightsAndCameras returns their nodes: those that the stage adds, and then the others.
func (e *Editor) LightsAndCameras() []scene.NodeID { return e.loader.lightsAndCameras() }

// Materials yields all that the stage can change, with their sections, by name.
func (e *Editor) Materials() iter.Seq2[*scene.Material, Section] {
	return func(yield func(*scene.Material, Section) bool) {
		all := e.loader.named().materials
		for _, name := range slices.Sorted(maps.Keys(all)) {
			for i, m := range all[name] {
				s := Section{Key: "material", Name: name}
				if len(all[name]) > 1 {
					s.Occurrence = i + 1
				}
				if !yield(m, s) {
					return
				}
			}
		}
	}
}

// ownNode is the sun, a light or a camera that the stage adds. It keeps its ID from one text to the next.
type ownNode struct {
	id          scene.NodeID
	key         string
	index       int
	node, shown scene.Node
}

// addOwn takes the next node of a kind. A step may still change it.
func (l *loader) addOwn(key string, n scene.Node) *ownNode {
	i := l.ownCount[key]
	if l.ownCount[key]++; i == len(l.own[key]) {
		o := &ownNode{id: l.scene.Add(n), key: key, index: i, shown: n}
		l.own[key], l.ownByID[o.id] = append(l.own[key], o), o
	}
	l.own[key][i].node = n
	return l.own[key][i]
}

func (l *loader) commitOwn() {
	for key, nodes := range l.own {
		l.own[key] = nodes[:l.ownCount[key]]
		for i, o := range nodes {
			if i >= l.ownCount[key] {
				delete(l.ownByID, o.id)
				_ = l.scene.Remove(o.id) // The host may have removed it.
			} else if !reflect.DeepEqual(o.node, o.shown) {
				o.shown = o.node
				_ = l.scene.Set(o.id, o.node)
			}
		}
	}
}

package stage

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// loader is the state of one Load, or of an [Editor]. Reading a section only checks its keys, and leaves
// the rest as a step, so that a slip on the last line is reported before any large file is opened.
type loader struct {
	Options
	pass
	ctx     context.Context
	scene   *scene.Scene
	folder  string
	finder  inputfile.Finder
	base    inheritance
	hasBase bool
	// fixed has the value of each key that an editor cannot revise, or nil.
	fixed         map[string]any
	nodes, lights int // That the stage will have.
	// For Progress: how many files the stage itself names, and how many of those have been read.
	filesNamed, filesRead int
	noticesShown          int // At the end of the scene's Warnings.

	names      *names
	noted      map[string]bool   // The scene's Files.
	models     map[string]*model // By path.
	lookalikes map[fileStamp][]*model
	wind       windParams
	images     map[string]*image.NRGBA // By path.
	profiles   map[string]*scene.Profile
	shaders    map[string]*scene.Shader
	caches     map[string]*scene.Mesh
	panorama   cachedPanorama

	own               map[string][]*ownNode // By their sections' key.
	ownByID           map[scene.NodeID]*ownNode
	originalNodes     map[scene.NodeID]*originalNode
	originalMaterials map[*scene.Material]*scene.Material
	variant           shownVariant
}

// pass is what the reading of one text gathers.
type pass struct {
	// The steps that load models go first, so that a stage of too many nodes has made none. The last
	// ones find the scene with all its changes.
	modelSteps, steps, lastSteps []func() error

	sequence *sequence.Sequence
	look     *Look
	notices  []string

	cameraNames             map[string]bool
	cameraIndex, lightIndex index[scene.NodeID]
	ownCount                map[string]int
	changedNodes            map[scene.NodeID]*nodeState
	changedMaterials        map[*scene.Material]*scene.Material
	updatedMaterials        []*scene.Material
}

func newPass() pass {
	return pass{
		cameraNames: map[string]bool{}, ownCount: map[string]int{},
		changedNodes: map[scene.NodeID]*nodeState{}, changedMaterials: map[*scene.Material]*scene.Material{},
	}
}

func (o Options) newLoader(path string) *loader {
	return &loader{
		Options:           o,
		pass:              newPass(),
		ctx:               context.Background(),
		scene:             &scene.Scene{Name: filepath.Base(path), Files: []string{path}},
		folder:            filepath.Dir(path),
		finder:            inputfile.Finder{FS: o.FS},
		noted:             map[string]bool{path: true},
		models:            map[string]*model{},
		lookalikes:        map[fileStamp][]*model{},
		images:            map[string]*image.NRGBA{},
		profiles:          map[string]*scene.Profile{},
		shaders:           map[string]*scene.Shader{},
		caches:            map[string]*scene.Mesh{},
		own:               map[string][]*ownNode{},
		ownByID:           map[scene.NodeID]*ownNode{},
		originalNodes:     map[scene.NodeID]*originalNode{},
		originalMaterials: map[*scene.Material]*scene.Material{},
	}
}

func (l *loader) stage() Stage { return Stage{l.scene, cmp.Or(l.sequence, l.base.Sequence), l.look} }

func (l *loader) later(step func() error)  { l.steps = append(l.steps, step) }
func (l *loader) lastly(step func() error) { l.lastSteps = append(l.lastSteps, step) }

// load returns a *lineError, the context's error, or nil.
func (l *loader) load(text string) error {
	if err := l.read(text); err != nil {
		return err
	}
	l.nodes, l.lights = countNodes(l.scene)
	l.filesNamed = len(l.scene.Files) - 1
	l.later(func() error {
		if len(l.models)+len(l.caches) == 0 && !l.hasBase {
			l.scene.Warnings = append(l.scene.Warnings, l.scene.Name+": it has no [[model]]")
		}
		return nil
	})
	return l.runSteps()
}

func (l *loader) runSteps() error {
	for _, step := range slices.Concat(l.modelSteps, l.steps, []func() error{l.commit}, l.lastSteps) {
		if err := cmp.Or(step(), l.ctx.Err()); err != nil {
			return err
		}
	}
	warnings := l.scene.Warnings
	l.scene.Warnings, l.noticesShown = append(slices.Clip(warnings[:max(len(warnings)-l.noticesShown, 0)]), l.notices...), len(l.notices)
	return nil
}

// commit gives the scene the changes that the sections have gathered.
func (l *loader) commit() error {
	l.commitOwn()
	l.commitNodes()
	l.commitMaterials()
	return nil
}

func (l *loader) read(text string) error {
	root, err := parseStage(text)
	if err != nil {
		return err
	}
	if err := l.readBase(root); err != nil {
		return err
	}
	l.readLook(root)
	l.fixed = map[string]any{"base": root.values["base"]}
	l.readSections(root, false)
	return root.firstError()
}

// readSections reads all of them, or only those that an editor can revise.
func (l *loader) readSections(root *table, revising bool) {
	const many, one, revisable, fixed = true, false, true, false
	l.readEnvironment(root.section("environment"), root.section("sun"))
	l.readVariant(root)
	l.scene.Fog = l.base.fog
	// Cameras go first, to come before the models' own. Materials and nodes are found in the models.
	for _, kind := range [...]struct {
		key             string
		many, revisable bool
		read            func(*table)
	}{
		{"camera", many, revisable, l.readCamera}, {"light", many, revisable, l.readLight},
		{"model", many, fixed, l.readModel}, {"cache", many, fixed, l.readCache}, {"water", many, fixed, l.readWater},
		{"material", many, revisable, l.readMaterial}, {"node", many, revisable, l.readNode},
		{"decal", many, fixed, l.readDecal}, {"probe", many, fixed, l.readProbe}, {"emitter", many, fixed, l.readPlacedEffect},
		{"fluid", many, fixed, l.readFluid}, {"fog-volume", many, fixed, l.readFogVolume},
		{"fog", one, revisable, l.readFog}, {"wind", one, fixed, l.readWind},
		{"sequence", one, revisable, l.readSequence}, {"lighting", one, fixed, l.readLighting},
	} {
		if !kind.revisable {
			if revising {
				continue
			}
			l.fixed[kind.key] = root.values[kind.key]
		}
		if kind.many {
			for _, t := range root.sections(kind.key) {
				kind.read(t)
			}
		} else if t := root.section(kind.key); t != nil {
			kind.read(t)
		}
	}
	if l.ownCount["light"] > limits.Lights {
		root.fail("light", "the stage has over %d lights", limits.Lights)
	}
}

// parseStage checks the version before all else, since a newer file's other keys would only look wrong.
func parseStage(text string) (*table, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	value, given := root.get("version")
	switch n, isNumber := tomlfile.Number(value); {
	case !given || n == version:
		return root, nil
	case isNumber && n > version:
		return nil, root.errorAt("version", fmt.Errorf("this stage is version %g, and Keel reads up to version %d; update Keel", n, version))
	}
	return nil, root.errorAt("version", fmt.Errorf("version is %s; it takes %d", describe(value), version))
}

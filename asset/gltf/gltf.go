// Package gltf reads glTF 2.0 models, as .gltf or .glb, into scenes.
//
// A file need not be trusted: whatever it holds, the result is a scene whose primitives
// pass [scene.Primitive.Validate], or an error of one line. What was ignored or repaired on
// the way is in the scene's Warnings. docs/gltf.md lists the extensions and the limits.
package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/inputfile"
	"github.com/keel/keel/scene"
)

// Options adjusts how a model is read. The zero value is safe for files from anywhere.
type Options struct {
	// AllowOutside lets the model name buffers and images outside its own folder.
	// Even then it cannot reach the network.
	AllowOutside bool
	// Convert lets Load start gltf-transform, if it is on PATH, for a model that needs Draco or
	// KTX2. The program works on copies in a temporary folder. Otherwise such a model is an error,
	// which gives the command that converts it.
	Convert bool
}

// Load reads the default scene of a .gltf or .glb file, with the zero [Options].
func Load(path string) (*scene.Scene, error) {
	return Options{}.Load(path)
}

// Load reads the default scene of a .gltf or .glb file. If the file names none, it reads the
// first scene, and if there are no scenes, every node. The scene's Name is the file's base name.
func (o Options) Load(path string) (*scene.Scene, error) {
	data, err := inputfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return o.decode(path, data)
}

func (o Options) decode(path string, data []byte) (*scene.Scene, error) {
	world, err := o.read(path, data)
	if c, ok := errors.AsType[compression](err); ok {
		world, err = o.loadConverted(path, data, c)
	}
	switch {
	case errors.As(err, new(verdict)):
		return nil, fmt.Errorf("%s %w", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return world, nil
}

func (o Options) read(path string, data []byte) (*scene.Scene, error) {
	l := &loader{
		scene:      &scene.Scene{Name: filepath.Base(path)},
		folder:     o.folderOf(path),
		warned:     map[string]bool{},
		meshes:     map[ref]*mesh{},
		geometries: map[string]*geometry{},
		materials:  map[ref]*material{},
		images:     map[imageSource]*image.NRGBA{},
		skins:      map[ref]*scene.Skin{},
		keys:       map[keysID][]float32{},
	}
	if err := l.load(data); err != nil {
		return nil, err
	}
	l.scene.Files = l.folder.list(path)
	return l.scene, nil
}

// loader is the state of one Load. It walks the document from the scene down, so what
// nothing uses is never read, and leaves the slow work as jobs. A job may read doc and
// views, spend the budget, and write to its own result; all else is single-threaded.
type loader struct {
	doc      *document
	scene    *scene.Scene
	folder   folder
	buffers  [][]byte
	inflated map[int]func() ([]byte, error) // The compressed buffer views.
	budget   budget
	jobs     []func() error
	warned   map[string]bool

	nodes      []placement // One for each of doc.Nodes.
	meshes     map[ref]*mesh
	geometries map[string]*geometry
	materials  map[ref]*material
	images     map[imageSource]*image.NRGBA
	texels     int64 // Of all images.
	skins      map[ref]*scene.Skin
	keys       map[keysID][]float32
}

func (l *loader) load(data []byte) error {
	text, bin, err := unpack(data)
	if err != nil {
		return err
	}
	if l.doc, err = parse(text); err != nil {
		return err
	}
	l.warnOfExtensions()
	l.budget.earn(len(data))
	if err := l.readBuffers(bin); err != nil {
		return err
	}
	for _, step := range [...]func() error{
		l.linkNodes, l.placeScene, l.bindSkins, l.readAnimations, l.runJobs, l.finishMeshes,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// runJobs decodes the images and the geometry on all cores. Jobs start in order, and the
// error is that of the first to have started, so it does not depend on timing.
func (l *loader) runJobs() error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, len(l.jobs))
	var failed atomic.Bool
	for i := 0; i < len(l.jobs) && !failed.Load(); i++ {
		group.Go(func() error {
			if errs[i] = l.jobs[i](); errs[i] != nil {
				failed.Store(true)
			}
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	return cmp.Or(errs...)
}

package gltf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"unicode/utf8"

	"github.com/keel/keel/asset/gltf/internal/draco"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/scene"
)

// Options adjusts how a model is read. The zero value is safe for files from anywhere.
type Options struct {
	// AllowOutside lets the model name buffers and images outside its own folder.
	// Even then it cannot reach the network.
	AllowOutside bool
	// FS holds the model and the files that it names, if it is not nil. It is asked for one file
	// at a time. Its symbolic links are checked if it is an [fs.ReadLinkFS], as [os.DirFS] is.
	FS fs.FS
	// DeferImages saves the host's memory. Past the first 64 MiB of texels, an image gets a
	// [scene.ImageSource] and no Pix, and is decoded whenever a renderer needs its mips. Damage in
	// it is then reported by the renderer. Cooked textures are read from their files again, so FS must stay open.
	DeferImages bool
	// Workers is the most goroutines that decode at once. Zero means one for each core, less two
	// if there are more than four, so that a load in the background leaves room for the frame.
	Workers int
	// Progress is told the share that is done, rising to 1, on the goroutine that loads.
	Progress func(done float64)
}

// Load reads the default scene of a .gltf or .glb file, with the zero [Options].
func Load(path string) (*scene.Scene, error) {
	return Options{}.Load(path)
}

// Load reads the default scene of a .gltf or .glb file. If the file names none, it reads the
// first scene, and if there are no scenes, every node. The scene's Name is the file's base name.
func (o Options) Load(path string) (*scene.Scene, error) {
	return o.LoadContext(context.Background(), path)
}

// LoadContext is [Options.Load], but stops once ctx is done, with an error that wraps ctx's.
// It leaves no goroutine behind.
func (o Options) LoadContext(ctx context.Context, path string) (*scene.Scene, error) {
	data, err := inputfile.ReadFS(ctx, o.FS, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return o.decode(ctx, path, data)
}

func (o Options) decode(ctx context.Context, path string, data []byte) (*scene.Scene, error) {
	world, err := o.read(ctx, path, data)
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", path, ctx.Err())
	case errors.As(err, new(fileError)):
		return nil, fmt.Errorf("%s %w", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	o.report(1)
	return world, nil
}

func (o Options) read(ctx context.Context, path string, data []byte) (*scene.Scene, error) {
	l := &loader{
		ctx:        ctx,
		options:    o,
		scene:      &scene.Scene{Name: filepath.Base(path)},
		folder:     o.folderOf(ctx, path),
		warned:     map[string]bool{},
		meshes:     map[ref]*mesh{},
		geometries: map[string]*geometry{},
		materials:  map[ref]*material{},
		images:     map[imageSource]*image.NRGBA{},
		compressed: map[*image.NRGBA]*scene.Compressed{},
		sources:    map[*image.NRGBA]*scene.ImageSource{},
		basis:      map[*image.NRGBA]*basisImage{},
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
	ctx      context.Context
	options  Options
	doc      *document
	scene    *scene.Scene
	folder   folder
	buffers  [][]byte
	inflated map[int]func() ([]byte, error) // The compressed buffer views.
	budget   budget
	jobs     []job
	warned   map[string]bool

	dracoMeshes map[ref]func() (*draco.Mesh, error) // By buffer view.

	nodes      []placement // One for each of doc.Nodes.
	tops       []int       // The nodes that the scene lists.
	levels     []levelSet
	meshes     map[ref]*mesh
	geometries map[string]*geometry
	materials  map[ref]*material
	images     map[imageSource]*image.NRGBA
	compressed map[*image.NRGBA]*scene.Compressed
	basis      map[*image.NRGBA]*basisImage
	sources    map[*image.NRGBA]*scene.ImageSource
	skins      map[ref]*scene.Skin
	keys       map[keysID][]float32
	variants   []string // Their names.

	lightingMode lightingMode

	texels, deferredTexels int64 // Of the images that are decoded now, and of the others.
}

func (l *loader) load(data []byte) error {
	text, bin, err := unpack(data)
	if err != nil {
		return err
	}
	if l.doc, err = parse(text); err != nil {
		return err
	}
	if !utf8.Valid(text) {
		l.warn("it is not UTF-8, so some names are garbled; save it as that")
	}
	l.warnOfExtensions()
	l.budget.allow(len(data))
	if err := l.readBuffers(bin); err != nil {
		return err
	}
	for _, step := range [...]func() error{
		l.findLightingMode, l.planDraco, l.linkNodes, l.chooseScene, l.linkLevels, l.nameVariants, l.priceScene, l.retargetPosePointers, l.priceAnimations,
		l.placeScene, l.bindSkins, l.readAnimations, l.readClusters, l.runJobs, l.finishMeshes, l.setRanges,
	} {
		if err := cmp.Or(step(), l.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

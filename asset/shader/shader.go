package shader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/scene"
)

// ErrNoCompiler is the cause of a failure that needed glslc on the PATH, and did not find it.
var ErrNoCompiler = errors.New("glslc is not installed; it is in the package of that name, and in the Vulkan SDK")

// Options adjusts how a shader is loaded.
type Options struct {
	// FS holds the file and those that it includes. Nil means the operating system's files.
	FS fs.FS
	// Reading, if set, is told the path of each file that is read, for a host that watches them.
	Reading func(path string)
}

// Load reads a shader, with the zero [Options].
func Load(path string) (*scene.Shader, error) { return Options{}.Load(path) }

// Load reads a cooked file, or compiles one whose name ends in .glsl, which takes glslc and a
// few seconds. So does a file that was cooked for other shaders than this version of Keel has.
func (o Options) Load(path string) (*scene.Shader, error) {
	return o.LoadContext(context.Background(), path)
}

// LoadContext is [Options.Load], but stops once ctx is done, with an error that wraps ctx's.
func (o Options) LoadContext(ctx context.Context, path string) (*scene.Shader, error) {
	modules, err := o.modules(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return (*scene.Shader)(materialshader.New(path, modules)), nil
}

func (o Options) modules(ctx context.Context, path string) (none materialshader.Modules, err error) {
	isSource := strings.EqualFold(filepath.Ext(path), sourceExtension)
	finder := inputfile.Finder{FS: o.FS}
	read := func(name string) ([]byte, error) {
		file := path
		if name != filepath.Base(path) {
			file = finder.Find(filepath.Dir(path), name)
		}
		if o.Reading != nil {
			o.Reading(file)
		}
		// Twice the limit leaves room for UTF-16.
		if info, err := inputfile.CheckFS(o.FS, file); err == nil && isSource && info.Size() > 2*limits.ShaderBytes {
			return nil, errTooLong
		}
		return inputfile.ReadFS(ctx, o.FS, file)
	}
	if isSource {
		source, err := gather(filepath.Base(path), read)
		if err != nil {
			return none, err
		}
		return compile(ctx, source)
	}
	data, err := read(filepath.Base(path))
	if err != nil {
		return none, err
	}
	file, err := decode(data)
	if err != nil {
		return none, err
	}
	if file.fingerprint == fingerprint() && len(file.modules) == len(none) {
		return materialshader.Modules(file.modules), nil
	}
	modules, err := compile(ctx, file.source)
	if err != nil {
		return none, fmt.Errorf("it was cooked for another version of Keel; cook it again with this one. It could not be compiled here: %w", err)
	}
	return modules, nil
}

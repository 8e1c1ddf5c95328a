package shader

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/internal/base/inputfile"
)

// Helper cooks each NAME.glsl that has a keelSurface or a keelVertex into NAME.kshader, at the same
// place in the output folder. It leaves other GLSL alone, such as the files that those include.
func Helper() cook.Helper {
	return cook.Helper{Extensions: []string{sourceExtension}, Cook: func(o *cook.Object) *cook.Recipe {
		if o.Kind != sourceExtension {
			return nil
		}
		// The recipe reports a file that cannot be read.
		if text, err := inputfile.Read(o.Package.Path); err == nil && !namesEntry.Match(comments.ReplaceAll(text, nil)) {
			return nil
		}
		return &cook.Recipe{Version: fmt.Sprint(format.Version, " ", fingerprint()), Outputs: []string{outputName(o.Package)}, Run: cookObject}
	}}
}

func cookObject(ctx context.Context, job *cook.Job) error {
	p := job.Object.Package
	source, err := gather(filepath.Base(p.Path), job.Read)
	if err != nil {
		return err
	}
	modules, err := compile(ctx, source)
	if err != nil {
		return err
	}
	return job.Write(outputName(p), cooked{source, fingerprint(), modules[:]}.encode())
}

func outputName(p *cook.Package) string {
	return strings.TrimSuffix(p.Name, path.Ext(p.Name)) + cookedExtension
}

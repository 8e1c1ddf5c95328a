package geocache

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
)

// Helper cooks each [[cache]] table into caches/NAME.kcache. So it does a glTF file that is itself
// the cooker's input, but not those in a folder, of which most are ordinary models.
func Helper() cook.Helper {
	return cook.Helper{Kinds: []string{"cache"}, Cook: func(o *cook.Object) *cook.Recipe {
		if o.Kind != "cache" && o.Kind != ".gltf" && o.Kind != ".glb" {
			return nil
		}
		return &cook.Recipe{Version: fmt.Sprint(format), Outputs: []string{outputName(o)}, Run: cookObject}
	}}
}

func cookObject(ctx context.Context, job *cook.Job) error {
	table := struct {
		Model, Animation string
		Tolerance        float32
	}{Tolerance: 0.001}
	if job.Object.Kind != "cache" {
		table.Model, _ = job.Object.Fields["file"].(string)
	} else if err := job.Object.Decode(&table); err != nil {
		return err
	}
	switch err := checkTolerance(table.Tolerance); {
	case err != nil:
		return err
	case table.Model == "":
		return errors.New("it needs a model: the name of a .gltf or .glb file")
	case strings.ContainsAny(job.Object.Name, `/\:*?"<>|`):
		return errors.New(`its name becomes a file's, so it cannot hold any of /\:*?"<>|`)
	}
	model, err := gltf.Options{AllowOutside: job.AllowOutside}.LoadContext(ctx, job.Path(table.Model))
	if err != nil {
		return err
	}
	if err := job.Depend(model.Files...); err != nil {
		return err
	}
	mesh, err := Options{Animation: table.Animation, Tolerance: table.Tolerance}.Bake(ctx, model)
	if err != nil {
		return err
	}
	file, err := Encode(mesh)
	if err != nil {
		return err
	}
	return job.Write(outputName(job.Object), file)
}

func outputName(o *cook.Object) string { return "caches/" + o.Name + ".kcache" }

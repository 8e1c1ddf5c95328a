// Package mesh cooks the levels of detail of a model's meshes, so that loading need not build them.
package mesh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/internal/clusterfile"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/scenekit/clusters"
	"github.com/keel/keel/scene"
)

// Helper cooks each [[mesh]] table, and a glTF file that is itself the cooker's input. It copies the
// model and the files that it names to meshes/NAME, and puts its levels of detail beside it, where
// package gltf finds them.
func Helper() cook.Helper {
	return cook.Helper{Kinds: []string{"mesh"}, Cook: func(o *cook.Object) *cook.Recipe {
		if o.Kind != "mesh" && o.Kind != ".gltf" && o.Kind != ".glb" {
			return nil
		}
		return &cook.Recipe{Version: fmt.Sprint(clusterfile.Format), Run: cookObject}
	}}
}

func cookObject(ctx context.Context, job *cook.Job) error {
	var table struct{ Model string }
	if job.Object.Kind != "mesh" {
		table.Model, _ = job.Object.Fields["file"].(string)
	} else if err := job.Object.Decode(&table); err != nil {
		return err
	}
	switch {
	case table.Model == "":
		return errors.New("it needs a model: the name of a .gltf or .glb file")
	case strings.ContainsAny(job.Object.Name, `/\:*?"<>|`):
		return errors.New(`its name becomes a folder's, so it cannot hold any of /\:*?"<>|`)
	}
	model, err := gltf.Options{AllowOutside: job.AllowOutside}.LoadContext(ctx, job.Path(table.Model))
	if err != nil {
		return err
	}
	folder := path.Join("meshes", job.Object.Name)
	if err := copyFiles(job, table.Model, model, folder); err != nil {
		return err
	}
	var library meshlet.Library
	meshes := meshesOf(model)
	for k, m := range meshes {
		for i, p := range m.Primitives {
			if needs := clusters.NeedsOf(p.Material); p.Topology == scene.Triangles && ctx.Err() == nil {
				p = needs.Complete(p)
				library.Add(needs.Input(m, i, &p))
			}
		}
		job.Progress(float64(k+1) / float64(len(meshes)))
	}
	return cmp.Or(ctx.Err(), job.Write(path.Join(folder, model.Name+clusterfile.Suffix), clusterfile.Format.Encode(library.Encode())))
}

func meshesOf(model *scene.Scene) (meshes []*scene.Mesh) {
	seen := map[*scene.Mesh]bool{nil: true}
	for _, n := range model.Nodes() {
		for _, v := range append([]scene.Variant{{Mesh: n.Mesh}}, n.Variants...) {
			if !seen[v.Mesh] {
				seen[v.Mesh], meshes = true, append(meshes, v.Mesh)
			}
		}
	}
	return meshes
}

// copyFiles copies those of a model, which its package knows by some name, but for older levels of detail.
func copyFiles(job *cook.Job, name string, model *scene.Scene, folder string) error {
	root, err := filepath.Abs(filepath.Dir(model.Files[0]))
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	for i := 0; i < len(model.Files) && err == nil; i++ {
		inside := model.Name
		if i > 0 {
			inside, _ = filepath.Rel(root, model.Files[i])
		}
		if !filepath.IsLocal(inside) {
			return fmt.Errorf("%s is outside the model's folder, where a copy of the model could not find it; move it there", model.Files[i])
		}
		var data []byte
		if inside == model.Name+clusterfile.Suffix {
			continue
		} else if data, err = job.Read(filepath.Join(filepath.Dir(name), inside)); err == nil {
			err = job.Write(path.Join(folder, filepath.ToSlash(inside)), data)
		}
	}
	return err
}

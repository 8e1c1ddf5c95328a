package cook

import (
	"path"
	"slices"
	"strings"
)

// stageSections are those that only a stage has. It shares [[material]] and [[cache]] with packages.
var stageSections = []string{
	"environment", "sun", "camera", "light", "model", "decal", "probe", "emitter", "fluid", "fog-volume", "fog", "wind", "sequence", "lighting",
}

// withoutStageTables leaves out the [[material]] and [[cache]] tables of a stage, which change and
// place things, and are nothing to cook. A game may have kinds of its own with the names of a
// stage's sections, so a table with a key that only a package knows is kept.
func withoutStageTables(objects []*Object) (kept []*Object, isStage bool) {
	if !slices.ContainsFunc(objects, func(o *Object) bool { return slices.Contains(stageSections, o.Kind) || placesCache(o) }) {
		return objects, false
	}
	return slices.DeleteFunc(objects, func(o *Object) bool {
		has := func(key string) bool { return o.Fields[key] != nil }
		return o.Kind == "material" && !has("model") && !has("layer") && !has("size") || o.Kind == "cache" && has("file") && !has("model")
	}), true
}

func placesCache(o *Object) bool {
	file, _ := o.Fields["file"].(string)
	return o.Kind == "cache" && strings.EqualFold(path.Ext(file), ".kcache")
}

// isStageSection reports whether an object is for the stage's reader, and so needs no helper.
func (o *Object) isStageSection() bool {
	return o.Package.isStage && slices.Contains(stageSections, o.Kind)
}

package stage

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/scene"
)

// readShader returns the function that gives a material the section's shader, if it has one. A
// later step loads that, once for each file.
func (l *loader) readShader(t *table) (apply func(*scene.Material)) {
	path, parameters := l.path(t, "shader"), readParameters(t)
	t.onlyIf(t.has("shader"), "a shader", "shader-parameters", "shader-reach")
	reach := t.number("shader-reach", length, 0)
	if path == "" {
		return func(*scene.Material) {}
	}
	l.later(func() (err error) {
		if l.shaders[path] != nil {
			return nil
		}
		if l.shaders[path], err = (shader.Options{FS: l.FS, Reading: l.noteFile}).LoadContext(l.ctx, path); err != nil {
			return t.errorAt("shader", err)
		}
		l.reportFile(1)
		return nil
	})
	return func(m *scene.Material) {
		m.Shader, m.ShaderParameters, m.ShaderReach = l.shaders[path], parameters, reach
	}
}

// readParameters takes a number or a short list for each vector. What is left out is zero.
func readParameters(t *table) (parameters [4]mgl32.Vec4) {
	const key = "shader-parameters"
	within := span{-1e9, 1e9}
	takes := fmt.Sprint("a list of up to 4 items, each a number or a list of up to 4 numbers ", within)
	for i, item := range typed[[]any](t, key, takes, nil) {
		for j, number := range tomlfile.List(item) {
			n, ok := within.accept(number)
			if !ok || max(i, j) >= 4 {
				t.refuse(key, takes)
				return parameters
			}
			parameters[i][j] = n
		}
	}
	return parameters
}

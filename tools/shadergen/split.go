package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/keel/keel/internal/base/spirvreflect"
)

// splitConstants are those whose code is kept in modules of its own, since a driver spends time even on code
// that a constant turns off. The macro NO_ and the name leaves it out.
var splitConstants = [...]struct{ name, suffix string }{{"SHAPED_LIGHTS", ".shaped"}, {"LOBES", ".lobes"}}

// splitModule is a shader with the code for some of those.
type splitModule struct {
	suffix        string
	traits, flags []string
}

// modules lists one for each mix of the constants that it has, from none to all. A fragment shader
// is never split, as a custom material's cannot be.
func (s shader) modules() []splitModule {
	modules := []splitModule{{}}
	for _, constant := range splitConstants {
		if filepath.Ext(s.file) != ".comp" || !slices.ContainsFunc(s.Constants, func(c spirvreflect.Constant) bool { return c.Name == constant.name }) {
			continue
		}
		for i, m := range modules {
			modules = append(modules, splitModule{m.suffix + constant.suffix, append(slices.Clip(m.traits), traitOf[constant.name]), m.flags})
			modules[i].flags = append(slices.Clip(m.flags), "-DNO_"+constant.name)
		}
	}
	return modules
}

// split renames the binary of a whole shader, and compiles its other modules.
func split(whole shader, source, binary string) error {
	modules := whole.modules()
	last := len(modules) - 1
	if err := os.Rename(binary+".spv", binary+modules[last].suffix+".spv"); err != nil {
		return err
	}
	for _, m := range modules[:last] {
		part, err := compile(source, binary+m.suffix+".spv", m.flags...)
		if err != nil {
			return err
		}
		for _, r := range part.Resources {
			if !slices.ContainsFunc(whole.Resources, func(w spirvreflect.Resource) bool { return w.Name == r.Name && w.Binding == r.Binding }) {
				return fmt.Errorf("%s: %s has another binding with %s; give it a number", source, r.Name, m.flags)
			}
		}
	}
	return nil
}

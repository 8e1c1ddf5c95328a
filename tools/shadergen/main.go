// Command shadergen compiles Keel's shaders with glslc, and writes what ties them to Go. It runs in
// the module's root. In each folder that has shaders, it writes
//
//   - types.glsl, from the structs and constants of types.go;
//   - spv/, with the SPIR-V;
//   - shaders_gen.go, with a struct for each shader that names its bindings and constants.
//
// The folder shaders/ holds what features share. Its types and its SPIR-V are in package spirv,
// and its structs in package meshdraw. It also compiles the custom material of package water.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	sharedGLSL = "shaders"
	sharedGo   = "internal/data/spirv"
	frameGo    = "internal/render/frame"
	meshdrawGo = "internal/render/meshdraw"
)

// outsideTheFrame are the folders that run shaders with no graph, and so bind them by number.
var outsideTheFrame = []string{"internal/render/prefilter", "benchmarks/internal/control"}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	shared := newTranslator()
	if err := shared.write(sharedGLSL+"/layout.glsl", glob(sharedGo+"/*_layout.go")...); err != nil {
		return err
	}
	materials, err := compileAll(sharedGLSL, sharedGo+"/spv")
	if err != nil {
		return err
	}
	if err := writeEmbeds(sharedGo, materials, ""); err != nil {
		return err
	}
	if err := compileWater(); err != nil {
		return err
	}
	for _, folder := range outsideTheFrame {
		shaders, err := compileAll(folder, folder+"/spv")
		if err := cmp.Or(err, writeEmbeds(folder, shaders, "Code")); err != nil {
			return err
		}
	}
	for _, folder := range append(glob("passes/internal/*"), meshdrawGo) {
		if types := glob(folder + "/types.go"); types != nil {
			if err := shared.clone().write(folder+"/types.glsl", types...); err != nil {
				return err
			}
		}
		shaders, err := compileAll(folder, folder+"/spv")
		if err != nil {
			return err
		} else if folder == meshdrawGo {
			shaders = append(shaders, materials...)
		}
		if err := writeBindings(folder, shaders, shared); err != nil {
			return err
		}
	}
	for _, folder := range glob("passes/internal/*/testdata") { // Shaders that only tests run.
		if _, err := compileAll(folder, folder+"/spv"); err != nil {
			return err
		}
	}
	return nil
}

func glob(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // The pattern is well formed.
		paths = slices.Concat(paths, matches)
	}
	return paths
}

// compileAll replaces a folder of SPIR-V, which has no names in it.
func compileAll(folder, binaries string) ([]shader, error) {
	sources := glob(folder+"/*.comp", folder+"/*.vert", folder+"/*.frag")
	if err := os.RemoveAll(binaries); err != nil || sources == nil {
		return nil, err
	}
	if err := os.Mkdir(binaries, 0o777); err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	shaders := make([]shader, len(sources))
	for i, source := range sources {
		group.Go(func() (err error) {
			binary := filepath.Join(binaries, filepath.Base(source))
			if shaders[i], err = compile(source, binary+".spv"); err != nil {
				return err
			}
			return split(shaders[i], source, binary)
		})
	}
	return shaders, group.Wait()
}

// compile targets Vulkan 1.2, whose SPIR-V gives a work group's size as plain numbers. A binding that
// the source does not number gets one that is free.
func compile(source, binary string, flags ...string) (s shader, err error) {
	out, err := exec.Command("glslc", append(flags, "--target-env=vulkan1.2", "-O", "-g", "-Werror", "-fauto-bind-uniforms", "-I", sharedGLSL, "-o", binary, source)...).CombinedOutput()
	if err != nil {
		return s, fmt.Errorf("%s: %w\n%s", source, err, out)
	}
	code, err := os.ReadFile(binary)
	if err != nil {
		return s, err
	}
	if s, err = newShader(source, code); err != nil {
		return s, err
	}
	return s, os.WriteFile(binary, withReturnsAsLoops(withoutDebugging(code)), 0o666)
}

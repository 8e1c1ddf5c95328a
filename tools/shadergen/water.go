package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

const waterBinaries = "asset/water/spv"

// waterVariants says whether each is for translucency. Water leaves alpha alone, so it needs none that only cuts holes.
var waterVariants = map[string]bool{"gbuffer.comp": false, "translucency.comp": true, "front_layer.comp": true, "displace.glsl": false}

// compileWater does for shaders/water.glsl what package asset/shader does for a host's code, so that using it needs no compiler.
func compileWater() error {
	if err := os.MkdirAll(waterBinaries, 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for file, translucent := range waterVariants {
		flags := []string{"-DCUSTOM_SURFACE", "-DWATER", "-DFOR_SHADOWS=false", fmt.Sprint("-DFOR_TRANSLUCENCY=", translucent)}
		if filepath.Ext(file) == ".glsl" {
			flags = append(flags, "-fshader-stage=comp")
		}
		group.Go(func() error {
			_, err := compile(filepath.Join(sharedGLSL, file), filepath.Join(waterBinaries, file+".spv"), flags...)
			return err
		})
	}
	return group.Wait()
}

package main

import (
	"context"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

// filament is a program that draws a case with Filament. It takes KEY=VALUE arguments, and prints wall_ms=N.
type filament struct {
	program   string
	arguments []string
}

var wallTime = regexp.MustCompile(`wall_ms=([0-9.]+)`)

// beside returns the end of a case's line.
func (f *filament) beside(o *options, w work, size image.Point, name string, keelMS float64) string {
	if f.program == "" || w.lights > 256 || w.gi || w.moving { // It would not draw the same.
		return ""
	}
	triple := func(v mgl32.Vec3) string { return fmt.Sprintf("%g,%g,%g", v[0], v[1], v[2]) }
	arguments := []string{
		"eye=" + triple(w.camera.Eye), "at=" + triple(w.camera.Target), "sun=" + triple(sunDirection),
		fmt.Sprint("w=", size.X), fmt.Sprint("h=", size.Y), fmt.Sprint("frames=", o.frames), fmt.Sprint("warm=", o.warm),
	}
	if w.cubes > 0 {
		arguments = append(arguments, fmt.Sprint("objects=", w.cubes), "sync=1")
	} else {
		arguments = append(arguments, "gltf="+o.sponza, fmt.Sprint("lights=", w.lights), "zln=1", "zlf=24")
	}
	if o.pictures != "" {
		arguments = append(arguments, "out="+filepath.Join(o.pictures, name+"-filament.png"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	printed, err := exec.CommandContext(ctx, f.program, append(arguments, f.arguments...)...).Output()
	found := wallTime.FindSubmatch(printed)
	if found == nil {
		return fmt.Sprintf("; Filament gave no time (%v)", err)
	}
	ms, _ := strconv.ParseFloat(string(found[1]), 64)
	return fmt.Sprintf("; Filament %.3f ms, %.2f times Keel's", ms, ms/keelMS)
}

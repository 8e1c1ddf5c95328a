package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/outputfile"
)

// checkOutputs refuses outputs that would lose a file. To them and the inputs, it adds those of its
// own flags. A command calls it before it loads the scene, to fail early, and again with the scene's files.
func (f *rendererFlags) checkOutputs(outputs []outputfile.Output, inputs ...string) error {
	trace := outputfile.Output{Path: f.tracePath, Kind: outputfile.Trace}
	return outputfile.Check(append(slices.Clip(outputs), trace), append(slices.Clip(inputs), f.settings.File, f.lut))
}

// captures returns the outputs for the names of pictures and videos.
func captures(paths ...string) (outputs []outputfile.Output) {
	for _, path := range paths {
		kind := outputfile.PNG
		switch {
		case isVideo(path):
			kind = outputfile.MP4
		case outputFor(path) == engine.Linear:
			kind = outputfile.EXR
		case outputFor(path) == jpegOutputs:
			kind = outputfile.JPEG
		}
		outputs = append(outputs, outputfile.Output{Path: path, Kind: kind})
	}
	return outputs
}

// framesAtRisk returns the names that a pattern gives to those frames, from first up to end, that
// could meet another file: one in its folder, or another output. A film may have too many to list
// them all. The first and the last stand for the rest, where two patterns overlap.
func framesAtRisk(pattern string, first, end int, others []outputfile.Output) (paths []string) {
	var names []string
	folder, base := filepath.Split(pattern)
	entries, _ := os.ReadDir(folder + ".") // If that fails, the check of the first frame says why.
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, other := range others {
		names = append(names, filepath.Base(other.Path))
	}
	frames := []int{first, end - 1}
	before, after := splitPattern(base)
	for _, name := range names {
		if len(name) > len(before)+len(after) {
			if frame, err := strconv.Atoi(name[len(before) : len(name)-len(after)]); err == nil && frame >= first && frame < end {
				frames = append(frames, frame)
			}
		}
	}
	slices.Sort(frames)
	for _, frame := range slices.Compact(frames) {
		paths = append(paths, numbered(pattern, frame))
	}
	return paths
}

// splitPattern returns what stands on either side of the last run of #.
func splitPattern(pattern string) (before, after string) {
	end := strings.LastIndex(pattern, "#") + 1
	return strings.TrimRight(pattern[:end], "#"), pattern[end:]
}

//go:build !nowindow

package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/keel/keel/cmd/demo/internal/viewer"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/playback"
)

// options reads all that the flags name, so that a mistake is reported before a window opens.
func (f *viewFlags) options(args, buttons []string) (o viewer.Options, err error) {
	o = viewer.Options{Load: f.load, Buttons: buttons, Time: f.scene.start(), Follow: f.scene.camera == "", Out: os.Stdout, Log: os.Stderr}
	o.Files = viewer.Files{Env: f.scene.lights.Env, Keys: f.keysFile(), Settings: f.settings.File}
	if len(args) > 0 {
		o.Files.Scene = args[0]
	}
	if folder, err := os.UserCacheDir(); err == nil {
		o.CostFile = filepath.Join(folder, "keel", "costs.json")
	}
	if o.Keys, err = f.loadKeys(buttons); err != nil {
		return o, err
	}
	o.Sets = f.settings.Sets
	f.easeForCPU()
	if o.Preset, err = f.settings.Start(); err != nil {
		return o, err
	}
	if o.Config, err = f.config(true); err != nil {
		return o, err
	}
	o.Files.Grade = f.lut
	if o.Content, err = f.load(o.Files); err != nil {
		return o, err
	}
	if err := f.checkOutputs(nil, append([]string{o.Files.Keys}, o.World.Files...)...); err != nil {
		return o, err
	}
	o.Camera, err = f.scene.pickCamera(o.Content, float32(o.Config.Width)/float32(o.Config.Height))
	return o, err
}

func (f *viewFlags) load(files viewer.Files) (*playback.Content, error) {
	flags := f.scene
	if flags.lights.Env = files.Env; files.Scene == "" {
		return flags.load(nil)
	}
	return flags.load([]string{files.Scene})
}

// keysFile returns the one that was named, or else the user's own if there is one.
func (f *viewFlags) keysFile() string {
	if folder, err := os.UserConfigDir(); err == nil && f.keys == "" {
		own := filepath.Join(folder, "keel", "keys.toml")
		if _, err := os.Stat(own); err == nil {
			return own
		}
	}
	return f.keys
}

func (f *viewFlags) loadKeys(buttons []string) (*keymap.Map, error) {
	if path := f.keysFile(); path != "" {
		return keymap.Load(path, buttons)
	}
	return keymap.Default(), nil
}

// easeForCPU lowers the defaults where there is no GPU, or the window would barely move.
func (f *viewFlags) easeForCPU() {
	if slices.ContainsFunc([]string{"size", "preset", "settings", "device"}, f.command.Flags().Changed) {
		return
	}
	if devices, _ := engine.Devices(); len(devices) > 0 && devices[0].Kind == "cpu" {
		f.size, f.settings.Sets = "960x540", append([]string{"quality=low", "upscale=2"}, f.settings.Sets...)
	}
}

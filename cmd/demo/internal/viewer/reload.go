package viewer

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/keel/keel/cmd/demo/internal/watch"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/playback"
)

// Files names what the viewer shows, as the command line would. Each may be empty.
type Files struct{ Scene, Env, Grade, Keys, Settings string }

// The groups of files that are loaded together.
const (
	sceneFiles uint = 1 << iota
	gradeFile
	keysFile
)

// reloads is the state of the files. A load that fails changes nothing but problems.
type reloads struct {
	watcher  *watch.Watcher // Nil if the system refused one.
	problems map[uint]error // By group.

	wanted  Files // What was last asked for, which may have failed to load.
	loading chan loaded
	again   bool // Whether the scene was saved again while it was loading.
	// lastGood is the scene to go back to, until the renderer has taken the new one.
	lastGood *loaded
}

type loaded struct {
	files   Files
	content *playback.Content
	err     error
}

func (r *reloads) problem() error {
	return cmp.Or(r.problems[sceneFiles], r.problems[gradeFile], r.problems[keysFile])
}

func (r *reloads) close() {
	if r.watcher != nil {
		r.watcher.Close()
	}
}

func (v *Viewer) watchFiles() {
	r := &v.reloads
	r.problems, r.wanted = map[uint]error{}, v.Files
	var err error
	if r.watcher, err = watch.New(); err != nil {
		v.say("%v; %s reloads them", err, v.key(keymap.Reload))
	}
	v.watch(sceneFiles, v.World.Files...)
	v.watch(gradeFile, v.Files.Grade)
	v.watch(keysFile, v.Files.Keys)
}

func (v *Viewer) watch(group uint, paths ...string) {
	if w := v.reloads.watcher; w != nil && len(paths) > 0 && paths[0] != "" {
		if err := w.Set(group, paths...); err != nil {
			v.say("%v", err)
		}
	}
}

// Drop tells the viewer that a file was dropped on the window: a grade, a panorama or a scene.
func (v *Viewer) Drop(path string) {
	wanted := &v.reloads.wanted
	if v.reloads.loading == nil { // A file that failed does not spoil the next.
		wanted.Scene, wanted.Env = v.Files.Scene, v.Files.Env
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".cube":
		v.loadGrade(path)
		return
	case ".hdr", ".exr":
		wanted.Env = path
	default:
		wanted.Scene = path
	}
	v.watch(sceneFiles, append([]string{path}, v.World.Files...)...)
	v.say("loading %s", filepath.Base(path))
	v.reload(sceneFiles)
}

func (v *Viewer) loadGrade(path string) {
	v.reloads.wanted.Grade = path
	v.watch(gradeFile, path)
	v.reload(gradeFile)
}

func (v *Viewer) pollFiles() {
	var saved <-chan uint
	if w := v.reloads.watcher; w != nil {
		saved = w.Saved
	}
	select {
	case groups := <-saved:
		v.reload(groups)
	case result := <-v.reloads.loading:
		v.takeScene(result)
	default:
	}
}

// reload reads the small files at once, and a scene while frames go on.
func (v *Viewer) reload(groups uint) {
	r := &v.reloads
	if groups&gradeFile != 0 && r.wanted.Grade != "" {
		lut, err := hdr.LoadCube(r.wanted.Grade)
		if v.report(gradeFile, err) && v.accepted(v.renderer.SetGrade(lut)) {
			v.Files.Grade, v.Config.Grade = r.wanted.Grade, lut
			v.say("loaded %s", filepath.Base(v.Files.Grade))
		}
	}
	if groups&keysFile != 0 && v.Files.Keys != "" {
		if keys, err := keymap.Load(v.Files.Keys, v.Buttons); v.report(keysFile, err) {
			v.Keys = keys
			v.say("loaded %s", filepath.Base(v.Files.Keys))
		}
	}
	if groups&sceneFiles == 0 {
		return
	}
	if r.again = r.loading != nil; !r.again {
		r.loading = make(chan loaded, 1)
		go func(load func(Files) (*playback.Content, error), files Files, done chan<- loaded) {
			s, err := load(files)
			done <- loaded{files, s, err}
		}(v.Load, r.wanted, r.loading)
	}
}

func (v *Viewer) takeScene(result loaded) {
	r := &v.reloads
	if r.loading = nil; r.again {
		v.reload(sceneFiles)
		return
	}
	if !v.report(sceneFiles, result.err) {
		return
	}
	if r.lastGood == nil {
		r.lastGood = &loaded{files: v.Files, content: v.Content}
	}
	v.showScene(result)
	v.watch(sceneFiles, v.World.Files...)
}

// showScene keeps the camera where it is, unless the scene is another one.
func (v *Viewer) showScene(l loaded) {
	another := l.files.Scene != v.Files.Scene
	if !v.accepted(v.startContent(l.content)) {
		return
	}
	v.Files.Scene, v.Files.Env, v.rig.Cut = l.files.Scene, l.files.Env, true
	if another {
		v.Time = 0
		v.showCamera(0)
		v.follow()
	}
	v.followLook() // It applies the settings, which the last sequence may have keyed.
	v.retitle()
}

// settleScene takes the outcome of drawing a frame. If the renderer refused a new scene, the
// last good one comes back, and there is no error.
func (v *Viewer) settleScene(err error) error {
	lastGood := v.reloads.lastGood
	if lastGood == nil || err != nil && v.Config.Validate {
		return err
	}
	if v.reloads.lastGood = nil; v.report(sceneFiles, err) {
		v.say("loaded %s", v.World.Name)
	} else {
		v.showScene(*lastGood)
	}
	return nil
}

// dismissProblems also gives up on dropped files that never loaded.
func (v *Viewer) dismissProblems() {
	clear(v.reloads.problems)
	v.reloads.wanted = v.Files
	v.watch(sceneFiles, v.World.Files...)
	v.watch(gradeFile, v.Files.Grade)
}

// report shows why a group of files did not load, until they do, and returns whether they did.
func (v *Viewer) report(group uint, err error) bool {
	v.reloads.problems[group], v.overlay.stale = err, true
	if err != nil {
		v.log("not loaded: " + err.Error())
	}
	return err == nil
}

package viewer

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"strings"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/app/settingsfile"
	"github.com/keel/keel/settings"
)

// look is what the files say of the settings and the LUT, to tell what has changed on either side.
type look struct {
	saved  settings.Settings // As they were at the start or the last save, with the stage's changes since.
	staged stagedLook
}

// stagedLook is what a stage makes of the preset.
type stagedLook struct {
	settings settings.Settings
	lut      string
}

// readLook returns false if the stage has been broken since it loaded. Mending it loads it again.
func (v *Viewer) readLook() (stagedLook, bool) {
	l := stagedLook{settings: v.Preset}
	if !scenes.IsStage(v.Files.Scene) {
		return l, true
	}
	found, err := stage.Options{AllowOutside: true}.LoadLook(context.Background(), v.Files.Scene)
	if err != nil {
		return l, false
	}
	found.Apply(&l.settings)
	l.lut = found.LUT
	return l, true
}

// followLook takes over what has changed in the stage's look, and leaves the other settings as the user has them.
func (v *Viewer) followLook() {
	before, s := v.look.staged, v.Config.Settings
	now, ok := v.readLook()
	if !ok {
		now = before
	}
	for name, value := range settingsfile.Differences(before.settings, now.settings) {
		_, _ = s.Set(name, value), v.look.saved.Set(name, value) // Get wrote it.
	}
	v.apply(s)
	switch v.look.staged = now; {
	case now.lut == before.lut:
	case now.lut != "":
		v.loadGrade(now.lut)
	case v.accepted(v.renderer.SetGrade(nil)):
		v.Files.Grade, v.reloads.wanted.Grade, v.Config.Grade = "", "", nil
	}
}

// saveLook writes what the window and the flags have changed into the settings file, or else into the
// stage, or else into a new settings file. All else in the file stays, edits made elsewhere too.
func (v *Viewer) saveLook() {
	changed, flagged := map[string]string{}, v.Preset
	for _, assignment := range v.Sets {
		name, value, _ := strings.Cut(strings.ToLower(assignment), "=")
		_ = flagged.Set(name, value)
		changed[strings.TrimSpace(name)], _ = flagged.Get(name)
	}
	maps.Copy(changed, settingsfile.Differences(v.look.saved, v.Config.Settings))
	maps.DeleteFunc(changed, func(name, _ string) bool { return infoOf(name).Group == "Inspection" })

	path, advice := v.Files.Settings, ""
	inStage := path == "" && scenes.IsStage(v.Files.Scene)
	if inStage {
		path = v.Files.Scene
	} else if path == "" {
		path = unusedName(".toml") + ".toml"
		advice = " --settings " + path
	}
	var lut string
	if v.Files.Grade != v.look.staged.lut && v.Files.Grade != "" {
		if lut = within(filepath.Dir(path), v.Files.Grade); !inStage || lut == "" {
			lut, advice = "", advice+" --lut "+v.Files.Grade
		}
	}
	if advice != "" {
		advice = "; to see it again, give" + advice
	}
	if len(changed) == 0 && lut == "" {
		v.say("no setting has changed")
		return
	}
	if err := settingsfile.Save(path, inStage, changed, lut); err != nil {
		v.say("not saved: %v", err)
		return
	}
	if v.look.saved, v.Sets = v.Config.Settings, nil; !inStage {
		v.Files.Settings = path
	}
	v.say("saved %s%s", path, advice)
}

// within returns a file's path from a folder, or "" if a stage in that folder may not name it.
func within(folder, file string) string {
	folder, errFolder := filepath.Abs(folder)
	file, errFile := filepath.Abs(file)
	if path, err := filepath.Rel(folder, file); cmp.Or(errFolder, errFile, err) == nil && filepath.IsLocal(path) {
		return filepath.ToSlash(path)
	}
	return ""
}

package studio

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keel/keel/internal/app/lightflags"
	"github.com/keel/keel/internal/app/settingsfile"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

// edit makes a step that can be undone, by a function that changes a copy of the stage's values.
func (s *Studio) edit(label, gesture string, change func(values table) error) error {
	d, lit := s.document, s.live.lit(s.document.values)
	values := clone(lit)
	if err := change(values); err != nil {
		return err
	}
	// The default daylight is written down only once the light is edited.
	if s.live.daylit && !slices.ContainsFunc(lightingKeys, func(key string) bool { return !tomlfile.Equal(values[key], lit[key]) }) {
		for _, key := range lightingKeys {
			if values[key] = d.values[key]; values[key] == nil {
				delete(values, key)
			}
		}
	}
	if dropEmpty(values, d.saved); tomlfile.Equal(values, d.values) {
		return nil
	}
	if err := s.show(values); err != nil {
		return err
	}
	d.record(label, gesture, values)
	return nil
}

// replace is an edit to other values altogether.
func (s *Studio) replace(label string, values table) error {
	if err := s.show(values); err != nil {
		return err
	}
	s.document.record(label, "", values)
	return nil
}

var lineOfStage = regexp.MustCompile(`^.*?\.(?i:toml):\d+: `)

// withoutLine is for an error about a text that the user has not seen.
func withoutLine(err error) error { return errors.New(lineOfStage.ReplaceAllString(err.Error(), "")) }

// show draws other values of the document.
func (s *Studio) show(values table) error {
	was, before := maps.Clone(s.live.values), s.live.settings
	if err := s.live.show(values); err != nil {
		return withoutLine(err)
	}
	now := maps.Clone(values)
	remove(was, "settings", "lut")
	remove(now, "settings", "lut")
	switch {
	case !tomlfile.Equal(was["camera"], now["camera"]) || !tomlfile.Equal(was["sequence"], now["sequence"]) || s.camera() != s.view.last:
		s.redraw(reframed)
	case tomlfile.Equal(was, now) && !frame.Relights(before, s.live.settings):
		s.redraw(regraded)
	default:
		s.redraw(relit)
	}
	s.outline()
	return nil
}

// showDocument puts the document back in the scene, if the render loop has left the kept look there.
func (s *Studio) showDocument() error {
	if !s.compare.inScene {
		return nil
	}
	s.compare.inScene = false
	return s.live.show(s.document.values)
}

func (s *Studio) applyOptions(values table) error {
	o := s.options
	if want := s.live.settings; o.Settings != nil {
		if err := o.Settings(&want); err != nil {
			return err
		}
		s.changeSettings(values, want)
	}
	if _, err := os.Stat(o.Env); err != nil && lightflags.LooksNumeric(o.Env) {
		color, err := lightflags.ParseNumbers[float64]("env", o.Env, "r,g,b")
		if err != nil {
			return err
		}
		s.setEnvironment(values, "color", list(color, 6))
	} else if o.Env != "" {
		s.setEnvironment(values, "panorama", s.fromStage(o.Env))
	}
	if o.LUT != "" {
		values["lut"] = s.fromStage(o.LUT)
	}
	if o.Variant != "" {
		if values["variant"] = o.Variant; !slices.Contains(s.live.variants, o.Variant) {
			return fmt.Errorf("%s has no variant %q; it has %q", o.Scene, o.Variant, s.live.variants)
		}
	}
	return nil
}

func (s *Studio) changeSettings(values table, want settings.Settings) {
	values["settings"] = settingsfile.Changed(at("settings")(values, false), s.live.settings, want)
}

func (s *Studio) folder() string {
	folder, _ := filepath.Abs(filepath.Dir(s.document.file.Path)) // Without a working folder, the scene would not have opened.
	return folder
}

// fromStage returns a path as the stage would name it.
func (s *Studio) fromStage(path string) string {
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(s.folder(), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// save writes the stage with the view that is being looked at, and returns the command that draws that.
func (s *Studio) save() (command string, err error) {
	d := s.document
	values := clone(d.values)
	flags := s.recordView(values)
	if err := s.live.show(values); err != nil {
		return "", err
	}
	if err := d.save(values); err != nil {
		_ = s.live.show(d.values) // They were shown a moment ago.
		if errors.Is(err, tomlfile.ErrChanged) {
			s.reloadSoon()
			err = fmt.Errorf("%s was changed elsewhere, and is not overwritten; save again once it has loaded", filepath.Base(d.file.Path))
		}
		return "", err
	}
	s.live.layout = d.file.Text
	fmt.Fprintln(s.options.Log, "saved", d.file.Path)
	if s.view.time != 0 {
		flags += fmt.Sprint(" --time ", s.view.time.Seconds())
	}
	if s.options.AllowOutside {
		flags += " --allow-outside"
	}
	return fmt.Sprintf("demo render %s --size %dx%d%s --out picture.png", shellWord(d.file.Path), s.size.X, s.size.Y, flags), nil
}

var plainWord = regexp.MustCompile(`^[\w./\\:-]+$`)

// shellWord is for a command that is shown, and may be pasted.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Package lightflags is the command-line flags that light a scene, alike for the demo and the cooker.
package lightflags

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Sources are --env and --sun.
type Sources struct{ Env, Sun string }

// Register adds the flags to a command's.
func (f *Sources) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Env, "env", "", "a .hdr or .exr panorama, or a uniform `r,g,b` in cd/m²")
	flags.StringVar(&f.Sun, "sun", "", "add a white sun that shines along a direction: `dx,dy,dz,lux`")
}

// Load reads the flags and the panorama, and returns the function that gives them to a scene.
func (f Sources) Load() (light func(*scene.Scene), err error) {
	sun, err := f.parseSun()
	if err != nil {
		return nil, err
	}
	environment, err := f.loadEnvironment()
	if err != nil {
		return nil, err
	}
	return func(world *scene.Scene) {
		if f.Env != "" {
			world.Environment = environment
		}
		if environment.Panorama != nil && !slices.Contains(world.Files, f.Env) {
			world.Files = append(world.Files, f.Env)
		}
		if f.Sun != "" {
			world.Add(sun)
		}
	}, nil
}

func (f Sources) parseSun() (scene.Node, error) {
	if f.Sun == "" {
		return scene.Node{}, nil
	}
	n, err := ParseNumbers[float32]("sun", f.Sun, "dx,dy,dz,lux")
	if err != nil {
		return scene.Node{}, err
	}
	if mgl32.Vec3(n).Len() == 0 || n[3] < 0 {
		return scene.Node{}, cli.Usagef("--sun %s: want a direction that is not zero, and lux that are not negative", f.Sun)
	}
	return scene.Sun(mgl32.Vec3(n), n[3]), nil
}

func (f Sources) loadEnvironment() (e scene.Environment, err error) {
	if f.Env == "" {
		return e, nil
	}
	if _, err := os.Stat(f.Env); err == nil || !LooksNumeric(f.Env) {
		e.Panorama, err = hdr.Load(f.Env)
		return e, err
	}
	rgb, err := ParseNumbers[float32]("env", f.Env, "r,g,b")
	if err != nil {
		return e, err
	}
	if slices.Min(rgb) < 0 {
		return e, cli.Usagef("--env %s: light cannot be negative", f.Env)
	}
	return scene.Environment{Color: mgl32.Vec3(rgb)}, nil
}

// LooksNumeric tells a list of numbers, even a mistyped one, from a name.
func LooksNumeric(text string) bool {
	return strings.Contains(text, ",") && strings.ContainsAny(strings.TrimSpace(text)[:1], "0123456789+-.")
}

// ParseNumbers reads a list with as many finite numbers as form has names.
func ParseNumbers[T float32 | float64](flag, text, form string) ([]T, error) {
	wrong := cli.Usagef("--%s %s: want the numbers %s", flag, text, form)
	var numbers []T
	for field := range strings.SplitSeq(text, ",") {
		x, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !vecmath.Finite(float32(x)) {
			return nil, wrong
		}
		numbers = append(numbers, T(x))
	}
	if len(numbers) != strings.Count(form, ",")+1 {
		return nil, wrong
	}
	return numbers, nil
}

// Settings are --preset, --settings and --set, which among much else give the light's strength and rotation.
type Settings struct {
	Preset, File string
	Sets         []string
}

// Register adds the flags to a command's.
func (f *Settings) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Preset, "preset", "campaign", "the settings to start from: campaign, multiplayer, classic or neutral")
	flags.StringVar(&f.File, "settings", "", "load settings from a TOML `FILE`")
	flags.StringArrayVar(&f.Sets, "set", nil, "change one setting, as `NAME=VALUE`; may repeat")
}

// Start returns the preset.
func (f Settings) Start() (settings.Settings, error) {
	s, err := settings.Preset(f.Preset)
	if err != nil {
		return s, cli.Usagef("--preset: %w", err)
	}
	return s, nil
}

// Change applies the file, and then each --set.
func (f Settings) Change(s *settings.Settings) error {
	if f.File != "" {
		if err := s.Load(f.File); err != nil {
			return err
		}
	}
	for _, assignment := range f.Sets {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return cli.Usagef("--set %s: want NAME=VALUE", assignment)
		}
		if err := s.Set(name, value); err != nil {
			return cli.Usagef("--set: %w", err)
		}
	}
	return nil
}

package lightflags

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/settings"
)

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

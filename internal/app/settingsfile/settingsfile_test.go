package settingsfile

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/settings"
)

func TestSavedSettingsLoadAgain(t *testing.T) {
	const start = "# Mine.\r\nBloom = true # Why.\r\nssao-quality = 'ultra'\r\n"
	path := filepath.Join(t.TempDir(), "look.toml")
	for _, info := range settings.All() {
		for _, value := range []string{info.Cheapest, info.Costliest, "off", "0.3", "auto", "0.5,0.25,0.5"} {
			before := settings.Campaign()
			if err := os.WriteFile(path, []byte(start), 0o666); err != nil || before.Load(path) != nil {
				t.Fatal(err)
			}
			after := before
			if after.Set(info.Name, value) != nil || after == before {
				continue
			}
			for _, save := range []func() error{
				func() error { return Save(path, false, Differences(before, after), "") },
				func() error {
					file, err := tomlfile.Open(path)
					if err == nil {
						_, err = file.Save(Changed(file.Values, before, after))
					}
					return err
				},
			} {
				loaded := settings.Campaign()
				if err := cmp.Or(os.WriteFile(path, []byte(start), 0o666), save(), loaded.Load(path)); err != nil || loaded != after {
					text, _ := os.ReadFile(path)
					t.Errorf("%s = %s gave %q, %v", info.Name, value, text, err)
				}
			}
		}
	}
}

func TestAStageGetsASection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "room.toml")
	if err := os.WriteFile(path, []byte("[sun] # Mine.\nlux = 3\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := Save(path, true, map[string]string{"bloom": "off", "gain": "1,0.5,2", "tonemap": "agx"}, "")
	const want = "[sun] # Mine.\nlux = 3\n\n[settings]\nbloom = false\ngain = [1, 0.5, 2]\ntonemap = \"agx\"\n"
	if got, _ := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALevelOfQualityIsWrittenAsThat(t *testing.T) {
	after := settings.Campaign()
	_ = after.Set("quality", "low")
	after.ExposureCompensation = 0.1
	if got := Changed(nil, settings.Campaign(), after); !maps.Equal(got, tomlfile.Table{"quality": "low", "exposure-compensation": 0.1}) {
		t.Errorf("got %v", got)
	}
}

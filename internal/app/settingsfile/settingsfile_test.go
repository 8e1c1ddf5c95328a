package settingsfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/keel/keel/settings"
)

func TestSavedSettingsLoadAgain(t *testing.T) {
	const start = "# Mine.\r\nBloom = true # Why.\r\nssao-quality = 'ultra'\r\n"
	path := filepath.Join(t.TempDir(), "look.toml")
	for _, info := range settings.All() {
		for _, value := range []string{info.Cheapest, info.Costliest, "off", "0.3", "auto"} {
			before := settings.Campaign()
			if err := os.WriteFile(path, []byte(start), 0o666); err != nil || before.Load(path) != nil {
				t.Fatal(err)
			}
			after, loaded := before, settings.Campaign()
			if after.Set(info.Name, value) != nil || after == before {
				continue
			}
			if err := Save(path, false, before, after); err != nil || loaded.Load(path) != nil || loaded != after {
				text, _ := os.ReadFile(path)
				t.Errorf("%s = %s gave %q, %v", info.Name, value, text, err)
			}
		}
	}
}

func TestAStageGetsASection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "room.toml")
	if err := os.WriteFile(path, []byte("[sun] # Mine.\nlux = 3\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	after := settings.Campaign()
	_ = after.Set("quality", "low")
	after.Bloom, after.ExposureCompensation = false, 0.1
	err := Save(path, true, settings.Campaign(), after)
	const want = "[sun] # Mine.\nlux = 3\n\n[settings]\nbloom = false\nexposure-compensation = 0.1\nquality = \"low\"\n"
	if got, _ := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func load(t *testing.T, text string) (Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "réglages 設定.TOML")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	s := Multiplayer()
	err := s.Load(path)
	return s, err
}

func TestLoad(t *testing.T) {
	want := with(t, Multiplayer(), "quality=low", "anisotropy=16", "bloom=off", "scale=0.7")
	for name, text := range map[string]string{
		"native":       "quality = 'low'\nanisotropy = 16\nbloom = false\nscale = 0.7\n",
		"quality last": "anisotropy = 16 # Sharp floors.\nbloom = false\nscale = 7e-1\nQuality = 'LOW'",
		"tabs":         "# Réglages\n\n\tquality\t=\t'low'\t# Vite.\nanisotropy\t= 16\n\t\nbloom =\tfalse\nscale = 0.7\t\n",
		"Notepad":      "\ufeffquality = \"low\"\r\n\r\n\"anisotropy\" = \"16\"\r\nbloom = \"off\"\r\nscale = \"0.7\"\r\n",
	} {
		if got, err := load(t, text); err != nil || got != want {
			t.Errorf("%s: %v\n got %+v\nwant %+v", name, err, got, want)
		}
	}
	if got, err := load(t, ""); err != nil || got != Multiplayer() {
		t.Errorf("an empty file: %v, %+v", err, got)
	}
}

func TestLoadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"taa = false\n\nblom = true":              `:3: there is no setting "blom"; did you mean "bloom"?`,
		"# ssao = 1\nssao-radius = 2\nssao = 3":   `:3: ssao: "3" is not accepted`,
		"taa = false\r\nscale = 0,7\r\n":          `:2: scale: "0,7" has a comma`,
		"taa = false\nbloom = off # Cheaper.":     `:2: this value needs quotes in TOML: write bloom = "off"`,
		"taa = false\nsharpen = nan":              `:2: sharpen: "NaN" is not a finite number`,
		"taa = false\n[shadows]\nsize = 512":      `:2: "shadows" is a table`,
		"taa = false\nscale = [1, 2]":             `:2: "scale" is a list`,
		"taa = false\ntaa = true":                 ":2: key taa is already defined",
		"taa = false\nTAA = true":                 ":2: taa is already set on line 1",
		"taa = false\ntonemap = \"agx\n":          ":2: ",
		"peak-nits = 300\npaper-white-nits = 400": ":2: peak-nits 300 is below paper-white-nits 400",
	} {
		got, err := load(t, text)
		if err == nil || !strings.Contains(err.Error(), "設定.TOML"+want) || strings.Contains(err.Error(), "\n") || got != Multiplayer() {
			t.Errorf("%q:\n got %v\nwant %s, and no change", text, err, want)
		}
	}
	if err := new(Settings).Load("absent.toml"); err == nil || !strings.HasPrefix(err.Error(), "absent.toml: cannot read: ") {
		t.Errorf("a missing file: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("quality = 'low'\nscale = 0,7\n")
	f.Add("[a.b]\n'bloom' = 1979-05-27\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := Campaign()
		line, err := s.apply(text)
		if err == nil && s.Validate() != nil {
			t.Fatalf("loaded what is not valid: %v", s.Validate())
		}
		if err != nil && (line < 1 || strings.Contains(err.Error(), "\n")) {
			t.Fatalf("line %d: %q", line, err)
		}
	})
}

package keymap

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func load(t *testing.T, text string) (*Map, error) {
	buttons := []string{"j", "f2", "mouse-4"}
	for a := range Count {
		buttons = append(buttons, Default().Buttons(a)...)
	}
	path := filepath.Join(t.TempDir(), "keys.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path, buttons)
}

func TestFilesRebindShareAndSplit(t *testing.T) {
	for _, c := range []struct {
		file, button string
		want         []Action
	}{
		{``, "w", []Action{Forward}},
		{`forward = "J"`, "j", []Action{Forward}},
		{`forward = "j"`, "w", nil},
		{"\ufeff# Arrows.\r\n\r\n\tforward = [\"w\", \"up\"]\r\n", "up", []Action{Forward}},
		{"forward = \"s\"\nback = \"w\"", "s", []Action{Forward}},
		{`quit = []`, "escape", nil},
		{`"hud + scopes" = "f3"`, "f3", []Action{Scopes, HUD}},
		{``, "mouse-left", []Action{Orbit, Divider}},
		{`divider = "mouse-4"`, "mouse-left", []Action{Orbit}},
		{`divider = "mouse-4"`, "mouse-4", []Action{Divider}},
	} {
		m, err := load(t, c.file)
		if err != nil {
			t.Errorf("%q: %v", c.file, err)
		} else if got := m.Actions(c.button, Always); !slices.Equal(got, c.want) {
			t.Errorf("%q: %s does %v, want %v", c.file, c.button, got, c.want)
		}
	}
}

func TestUpperLayerHidesOnlyItsOwnKeys(t *testing.T) {
	for button, want := range map[string]Action{"escape": Close, "wheel-up": MenuUp, "w": Forward} {
		if got := Default().Actions(button, InMenu, InPanel, Always); !slices.Equal(got, []Action{want}) {
			t.Errorf("in the menu, %s does %v, want %v", button, got, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		`forward = "e"`:                 `keys.toml: "e" is bound to both forward and, by default, rise; move one, or write "forward+rise" = "e" to share it`,
		"left = \"j\"\nright = \"j\"":   `keys.toml: "j" is bound to both left and right; move one, or write "left+right" = "j" to share it`,
		`forwart = "j"`:                 `keys.toml: there is no action "forwart"; did you mean "forward"?`,
		`forward = "escap"`:             `keys.toml: forward: there is no key "escap"; did you mean "escape"?`,
		`forward = 1`:                   `keys.toml: forward: want the name of a key in quotes`,
		"[forward]\nkey = \"j\"":        `keys.toml: forward: want the name of a key in quotes`,
		"forward = \"j\"\n\nback = \"s": `keys.toml:3: `,
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want one line with %s", file, err, want)
		}
	}
}

func TestWrittenDefaultsReadBack(t *testing.T) {
	var text strings.Builder
	if err := Default().Write(&text); err != nil {
		t.Fatal(err)
	}
	m, err := load(t, text.String())
	if err != nil {
		t.Fatal(err)
	}
	for a := range Count {
		if got, want := m.Buttons(a), strings.Fields(actions[a].keys); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%v is on %v, want %v", a, got, want)
		}
	}
}

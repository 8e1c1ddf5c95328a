package keymap

import (
	"os"
	"strings"
	"testing"
)

// Commit 3c4a07a wrote the file: every action, of which a few are rebound. Never write it again.
func TestAReleasedFileOpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/released/keys.toml")
	if err != nil {
		t.Fatal(err)
	}
	m, err := load(t, string(text))
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	if err := m.Write(&written); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if binding, _, _ := strings.Cut(line, " # "); !strings.Contains("\n"+written.String(), "\n"+strings.TrimSpace(binding)) {
			t.Errorf("%s was lost", binding)
		}
	}
}

func TestAKeyThatWasFreeInTheReleaseStaysFree(t *testing.T) {
	m, err := load(t, "hud = 'f2'\nmenu-up = 'page-up'\nrise = 'page-down'")
	if err != nil {
		t.Fatal(err)
	}
	if save, up, down := m.Buttons(SaveLook), m.Buttons(MenuGroupUp), m.Buttons(MenuGroupDown); len(save)+len(up) > 0 || len(down) != 1 {
		t.Errorf("the newer actions have %v, %v and %v", save, up, down)
	}
}

package keymap

import (
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// FuzzLoad checks that whatever is accepted can be written out and read back.
func FuzzLoad(f *testing.F) {
	f.Add("forward = [\"w\", \"up\"]\n\"hud+scopes\" = 'f3'\nquit = []\n")
	f.Add("divider = 'mouse-4'\n[back]\nkey = 1")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := load(t, text)
		if assettest.Refused(t, err) {
			return
		}
		var written strings.Builder
		if err := m.Write(&written); err != nil {
			t.Fatal(err)
		}
		again, err := load(t, written.String())
		if err != nil {
			t.Fatal(err)
		}
		set := func(buttons []string) []string { return slices.Compact(slices.Sorted(slices.Values(buttons))) }
		for a := range Count {
			if got, want := set(again.Buttons(a)), set(m.Buttons(a)); !slices.Equal(got, want) {
				t.Fatalf("%v is on %v, and was on %v", a, got, want)
			}
		}
	})
}

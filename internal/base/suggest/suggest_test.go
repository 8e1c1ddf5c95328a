package suggest

import (
	"slices"
	"testing"
)

func TestName(t *testing.T) {
	names := []string{"hud", "position", "Color", "color-texture", "a"}
	for word, want := range map[string]string{
		"positin": "position", "psoition": "position", "pos": "position", "COLOUR": "Color",
		"color_texture": "color-texture", "texture": "color-texture", "fog": "", "shadow": "", "": "",
	} {
		if got := Name(word, names); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestSorted(t *testing.T) {
	names := []string{"eyebrows", "skin", "chair", "hat", "Hair"}
	if got, want := Sorted("hair", names), []string{"Hair", "chair", "hat", "skin", "eyebrows"}; !slices.Equal(got, want) || names[0] != "eyebrows" {
		t.Errorf("got %v, want %v, and %v unchanged", got, want, names)
	}
}

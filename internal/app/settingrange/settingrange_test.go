package settingrange

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/settings"
)

func TestEachWordingIsRead(t *testing.T) {
	for text, want := range map[string]Range{
		"on or off":                       {Kind: Toggle, Words: []string{"on", "off"}},
		"aces, agx or pbr-neutral":        {Kind: Choice, Words: []string{"aces", "agx", "pbr-neutral"}},
		"-360 to 360":                     {Kind: Number, Min: -360, Max: 360},
		"auto, or -32 to 32":              {Kind: Number, Words: []string{"auto"}, Min: -32, Max: 32},
		"on, off, or 0 to 1":              {Kind: Number, Words: []string{"on", "off"}, Max: 1},
		"a whole number from 1 to 32":     {Kind: WholeNumber, Min: 1, Max: 32},
		"a power of two from 128 to 4096": {Kind: PowerOfTwo, Min: 128, Max: 4096},
		"an RGB colour from -0.5 to 0.5":  {Kind: Color, Min: -0.5, Max: 0.5},
	} {
		if diff := cmp.Diff(want, Of(settings.Info{Range: text}), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestEverySettingTakesItsWordsAndItsEnds(t *testing.T) {
	for _, info := range settings.All() {
		r := Of(info)
		if r.HasEnds() {
			r.Words = append(r.Words, fmt.Sprintf("%.7g", r.Min), fmt.Sprintf("%.7g", r.Max))
		}
		for _, value := range r.Words {
			if s := settings.Campaign(); s.Set(info.Name, value) != nil {
				t.Errorf("%s takes %s, and refuses %q", info.Name, info.Range, value)
			}
		}
	}
}

package fx

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keel/keel/fx/kernel"
	"github.com/keel/keel/internal/test/slow"
)

func randomEffect(t *rapid.T) Effect {
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	number := func(low, high float32) float32 {
		if n := rapid.Uint32().Draw(t, "number"); n%5 > 0 {
			return low + (high-low)*float32(mix(uint64(n))%1001)/1000
		}
		return max(low, 0)
	}
	between := func(low, high float32) Range {
		a, b := number(low, high), number(low, high)
		if flag() {
			b = a
		}
		return Range{min(a, b), max(a, b)}
	}
	curve := func(low, high float32) Curve {
		c := Curve{Values: make([]float32, rapid.SampledFrom([]int{1, 4, 0, 2, 7, 3}).Draw(t, "values"))}
		for i := range c.Values {
			c.Values[i] = number(low, high)
		}
		if c.Bezier = len(c.Values) > 3 && flag(); len(c.Values) == 1+2*c.degree() && flag() {
			c.At = []float32{0, number(0.01, 0.99), 1}
		}
		return c
	}
	return Effect{
		Emitter: Emitter{Shape: Shape(number(0, 2.9)), Size: [2]float32{number(0, 9), number(0, 9)}, Rate: number(300, 900), Angle: number(0, 180), Speed: between(-3, 9), Drift: flag()},
		Local:   flag(), Prewarm: flag(), NoWind: flag(), Collide: flag(), Turbulence: number(0, 3),
		Life: between(0.2, 1.5), Gravity: curve(-10, 20), Drag: curve(0, 20), Size: curve(0, 2), Scale: between(0.5, 2), Streak: curve(0, 0.2),
		Color: [3]Curve{curve(0, 1), curve(0, 1), curve(0, 1)}, Opacity: curve(0, 1), Light: Light{Candela: number(0, 1), Every: int(number(0, 30))},
	}
}

// TestCompiledEffectsMatchGenericOnes builds one program of many random effects, with testdata/compare.
func TestCompiledEffectsMatchGenericOnes(t *testing.T) {
	slow.Test(t)
	dir, overlay := t.TempDir(), map[string]string{}
	write := func(name string, data []byte, err error) string {
		path := filepath.Join(dir, name)
		if err != nil || os.WriteFile(path, data, 0o600) != nil {
			t.Fatal(name, err)
		}
		return path
	}
	effects := make([]Effect, 40)
	for i := range effects {
		effects[i] = rapid.Custom(randomEffect).Example(i)
		effects[i].Name = fmt.Sprintf("\"effect\"\n%d %%s #", i)
		files, err := Compile(&effects[i], "main")
		if err != nil {
			t.Fatal(err)
		}
		for ending, code := range files {
			name := fmt.Sprint("effect", i, ending)
			overlay["testdata/compare/"+name] = write(name, code, nil)
		}
	}
	list, err := json.Marshal(effects)
	listPath := write("effects.json", list, err)
	replace, err := json.Marshal(map[string]any{"Replace": overlay})
	program := filepath.Join(dir, "compare.exe")
	if out, err := exec.Command("go", "build", "-o", program, "-overlay", write("overlay.json", replace, err), "./testdata/compare").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, processor := range []string{"", "cpu.avx2=off"} {
		command := exec.Command(program, listPath)
		command.Env = append(os.Environ(), "GODEBUG="+processor)
		if out, err := command.Output(); err != nil || string(out) != "40 effects match\n" {
			t.Errorf("with %q: %v\n%s", processor, err, out)
		}
	}
}

func TestAnEditedEffectFallsBackWithANotice(t *testing.T) {
	e := Effect{Name: "edited", Size: Linear(1, 2), Emitter: Emitter{Burst: 1}}
	if compiled, notice := play(t, e).Compiled(); compiled && len(kernel.Registered(e.Name)) == 0 || notice != "" {
		t.Errorf("before it is compiled: %v, %q", compiled, notice)
	}
	kernel.Register(kernel.Compiled{Name: e.Name, Hash: e.hash(), NewBlock: newProgram(&e).newBlock})
	if compiled, notice := play(t, e).Compiled(); !compiled || notice != "" {
		t.Errorf("once compiled: %v, %q", compiled, notice)
	}
	e.Size = Linear(3, 3)
	p := play(t, e)
	if compiled, notice := p.Compiled(); compiled || !strings.Contains(notice, `"edited" has changed`) {
		t.Errorf("once edited: %v, %q", compiled, notice)
	}
	if !slices.ContainsFunc(spritesAt(p, 0.5, origin, Wind{}), func(s Sprite) bool { return s.Size == 3 }) {
		t.Error("the edit does not show")
	}
}

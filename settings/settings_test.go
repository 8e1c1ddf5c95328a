package settings

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keel/keel/hdr"
)

// A released setting keeps its value in each preset.
func TestPresets(t *testing.T) {
	released, err := os.ReadFile(releasedFile)
	if err != nil {
		t.Fatal(err)
	}
	campaign := Settings{
		AutoExposure: true, ToneMap: hdr.ACES, PaperWhiteNits: 203, PeakNits: 1000, UINits: 203,
		PreviewSplit: 0.5, PreviewStops: 2.3, LightStrength: 1, EnvironmentStrength: 1,
		Bloom: true, BloomStrength: 0.04, Sharpen: 0.25, Dither: true, TAA: true,
		MinScale: 0.5, Supersample: 1, Upscale: 1, DynamicResolution: true, BudgetMS: 1000.0 / 30, AsyncCompute: true,
		TwoSidedShadows: true, DetailError: 1, OcclusionCulling: true, ProbablyVisibleTime: 8, CameraRotationThreshold: 45, CameraTranslationThreshold: 10,
		SSAO: true, SSAOQuality: High, SSAORadius: 1,
		Shadows: true, ShadowSize: 2048, ShadowDistance: 200, ShadowQuality: High, ShadowCache: true, LocalShadows: 16,
		InsetShadows: 4, ContactShadows: true, CapsuleShadows: true,
		Lighting: true, TileClasses: true, Subsurface: true, SpecularAA: true, Decals: true,
		SSR: true, SSRQuality: High, BakedLighting: true, Probes: true, Refraction: true, MotionBlur: 0.5, DepthOfField: true, LensFlare: 0.5,
		Significance: true, FlashlightGI: true, Fog: true, Wind: true, GeometryCaches: true, Particles: true, Fluids: true, ParticleDensity: 1, WeatherBudgetMS: 5,
		Anisotropy: 8, WorldTextureSize: 4096, CharacterTextureSize: 4096, EffectTextureSize: 4096,
	}
	for name, want := range map[string]Settings{
		"campaign": campaign,
		"Multiplayer": with(t, campaign, "quality=medium", "budget-ms=16.666666",
			"refraction=off", "lens-flare=off", "ssr=off", "motion-blur=off"),
		"classic": with(t, campaign, "budget-ms=16.666666", "exposure=0", "tonemap=pbr-neutral", "fog=off", "flashlight-gi=off",
			"lighting=off", "shadows=off", "ssao=off", "ssr=off", "probes=off", "baked-lighting=off", "refraction=off",
			"bloom=off", "lens-flare=off", "motion-blur=off", "depth-of-field=off"),
		"NEUTRAL": with(t, campaign, "exposure=0", "scale=1", "budget-ms=0", "bloom=off", "sharpen=0", "dither=off", "detail-error=0",
			"tonemap=pbr-neutral", "fog=off", "lens-flare=off", "motion-blur=off", "depth-of-field=off"),
	} {
		got, err := Preset(name)
		for _, r := range table {
			if !strings.Contains("\n"+string(released), "\n"+r.name+" = ") { // Its settings.toml alone gives its values.
				want = with(t, want, r.name+"="+r.value.format(&got))
			}
		}
		if err != nil || got != want || got.Validate() != nil {
			t.Errorf("%s: %v\n got %+v\nwant %+v", name, err, got, want)
		}
	}
	if _, err := Preset("arcade"); err == nil || !strings.Contains(err.Error(), "campaign, multiplayer, classic or neutral") {
		t.Errorf("an unknown preset: %v", err)
	}
}

func with(t *testing.T, s Settings, assignments ...string) Settings {
	t.Helper()
	for _, a := range assignments {
		name, value, _ := strings.Cut(a, "=")
		if err := s.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestEveryValueInTheTableIsAccepted(t *testing.T) {
	if table[0].name != qualityName {
		t.Errorf("%s comes before quality, which would overrule it in a preset", table[0].name)
	}
	for _, r := range table {
		if (r.presets[campaign] == "") == (r.levels[High] == "") || !strings.HasSuffix(r.help, ".") || r.name != canonical(r.name) {
			t.Errorf("%s needs a default or levels, a sentence of help, and a lower-case name", r.name)
		}
		for _, text := range slices.Concat(r.presets[:], r.levels[:], r.cost[:]) {
			if text == "" {
				continue
			}
			s := with(t, Neutral(), r.name+"="+text)
			if got, _ := s.Get(r.name); got != text || s.Validate() != nil {
				t.Errorf("%s=%s reads back as %s: %v", r.name, text, got, s.Validate())
			}
		}
	}
}

// A row that points at another's field is the slip that a table invites.
func TestEachFieldBelongsToTheRowOfItsName(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		s := Campaign()
		switch v := reflect.ValueOf(&s).Elem().FieldByIndex(field.Index); {
		case v.CanFloat():
			v.SetFloat(-999)
		case v.CanInt():
			v.SetInt(-999)
		case v.Kind() == reflect.Array:
			v.Index(1).SetFloat(-999)
		default:
			v.SetBool(!v.Bool())
		}
		var changed []string
		for _, info := range All() {
			if got, _ := s.Get(info.Name); got != info.Default && info.Name != qualityName {
				changed = append(changed, strings.ReplaceAll(info.Name, "-", ""))
			}
		}
		if want := strings.ToLower(strings.TrimPrefix(field.Name, "Auto")); !slices.Equal(changed, []string{want}) {
			t.Errorf("%s changes %v", field.Name, changed)
		}
		if refused := s.Validate() != nil; refused == (field.Type.Kind() == reflect.Bool) {
			t.Errorf("%s: Validate says %v", field.Name, s.Validate())
		}
	}
}

func TestSetAcceptsAnySpelling(t *testing.T) {
	s := with(t, Campaign(), "BLOOM=Off", "taa=FALSE", " hud = True ", "ToneMap=AgX", "exposure=+1.5", "shadow-size=1024.0", "scale=.7")
	if s.Bloom || s.TAA || !s.HUD || s.ToneMap != hdr.AgX || s.AutoExposure || s.Exposure != 1.5 || s.ShadowSize != 1024 || s.Scale != 0.7 {
		t.Errorf("%+v", s)
	}
	if s = with(t, s, "exposure=AUTO", "scale=auto"); !s.AutoExposure || s.Exposure != 0 || s.Scale != 0 {
		t.Errorf("%+v", s)
	}
}

func TestStrengthsAlsoTakeOnAndOff(t *testing.T) {
	for text, want := range map[string]float32{"on": 0.5, "TRUE": 0.5, "Off": 0, "false": 0, "0": 0, "0.25": 0.25, "1": 1} {
		s := with(t, Campaign(), "motion-blur=0.9", "lens-flare=0.9", "motion-blur="+text, "lens-flare="+text)
		if s.MotionBlur != want || s.LensFlare != want {
			t.Errorf("%s gives %v and %v, want %v", text, s.MotionBlur, s.LensFlare, want)
		}
	}
}

func TestAColourTakesOneNumberOrThree(t *testing.T) {
	s, file := Campaign(), "gain = [1, 0.9, 0.8]\ngamma = 1.5\nlift = \"0.1, 0, -0.1\""
	if _, err := s.apply(file); err != nil || s.Gain != [3]float32{1, 0.9, 0.8} || s.Gamma != [3]float32{1.5, 1.5, 1.5} || s.Lift != [3]float32{0.1, 0, -0.1} {
		t.Errorf("%v, %v and %v: %v", s.Lift, s.Gamma, s.Gain, err)
	}
}

func TestEachGroupIsOneRun(t *testing.T) {
	var groups []string
	for _, info := range All() {
		groups = append(groups, info.Group)
	}
	runs := slices.Compact(groups)
	if slices.Contains(runs, "") || len(slices.Compact(slices.Sorted(slices.Values(runs)))) != len(runs) {
		t.Errorf("the groups run %q", runs)
	}
}

func TestSetRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"blom", "on", `there is no setting "blom"; did you mean "bloom"?`},
		{"min_scale", "1", `there is no setting "min_scale"; did you mean "min-scale"?`},
		{"ssoa", "on", `there is no setting "ssoa"; did you mean "ssao"?`},
		{"budget", "16", `there is no setting "budget"; did you mean "budget-ms"?`},
		{"wireframe", "on", `there is no setting "wireframe"`},
		{"", "", `there is no setting ""`},
		{"bloom", "2", `bloom: "2" is not accepted; it takes on or off`},
		{"sharpen", "", `sharpen: "" is not a number; it takes 0 to 1`},
		{"sharpen", "NaN", `sharpen: "NaN" is not a finite number; it takes 0 to 1`},
		{"exposure", "1e999", `exposure: "1e999" is not a finite number; it takes auto, or -32 to 32`},
		{"exposure", "1e99", `exposure: "1e99" is not accepted; it takes auto, or -32 to 32`},
		{"scale", "0,7", `scale: "0,7" has a comma, but decimals need a point and thousands no mark; it takes auto, or 0.1 to 1`},
		{"scale", "0.05", `scale: "0.05" is not accepted; it takes auto, or 0.1 to 1`},
		{"motion-blur", "1.5", `motion-blur: "1.5" is not accepted; it takes on, off, or 0 to 1`},
		{"lens-flare", "lots", `lens-flare: "lots" is not a number; it takes on, off, or 0 to 1`},
		{"gain", "0,7", `gain: "0,7" is neither one number nor three; it takes an RGB colour from 0 to 2`},
		{"gain", "1,nan,1", `gain: "1,nan,1" is not a finite number; it takes an RGB colour from 0 to 2`},
		{"gain", "1,1,3", `gain: "1,1,3" is not accepted; it takes an RGB colour from 0 to 2`},
		{"anisotropy", "3", `anisotropy: "3" is not accepted; it takes a power of two from 1 to 16`},
		{"local-shadows", "1.5", `local-shadows: "1.5" is not accepted; it takes a whole number from 0 to 64`},
		{"quality", "epic\n", `quality: "epic\n" is not accepted; it takes low, medium, high or ultra`},
	} {
		s := Campaign()
		if err := s.Set(c[0], c[1]); err == nil || err.Error() != c[2] || s != Campaign() {
			t.Errorf(" got %v\nwant %s, and no change", err, c[2])
		}
	}
}

func TestQualityReadsBack(t *testing.T) {
	for want, assignments := range map[string][]string{
		"high":   {"bloom=off"},
		"low":    {"anisotropy=16", "quality=low"},
		"custom": {"quality=ultra", "anisotropy=1"},
	} {
		if got, _ := with(t, Campaign(), assignments...).Get("quality"); got != want {
			t.Errorf("%v reads as %s, want %s", assignments, got, want)
		}
	}
}

func TestGetRoundTripsThroughSet(t *testing.T) {
	all := All()
	rapid.Check(t, func(t *rapid.T) {
		s := Campaign()
		for range 60 {
			info := rapid.SampledFrom(all).Draw(t, "setting")
			number := formatNumber(rapid.Float32Range(-2, 600).Draw(t, "number"))
			_ = s.Set(info.Name, rapid.SampledFrom([]string{info.Cheapest, info.Costliest, number}).Draw(t, "value"))
		}
		copied := Neutral()
		for _, info := range rapid.Permutation(all).Draw(t, "order") {
			text, _ := s.Get(info.Name)
			if err := copied.Set(info.Name, text); err != nil {
				t.Fatal(err)
			}
		}
		if copied != s {
			t.Fatalf(" got %+v\nwant %+v", copied, s)
		}
	})
}

func TestValidate(t *testing.T) {
	nan := Campaign()
	nan.MinScale = float32(math.NaN())
	for want, s := range map[string]Settings{
		`min-scale: "0"`:   {},
		`min-scale: "NaN"`: nan,
		"peak-nits 150 is below paper-white-nits 203": with(t, Campaign(), "peak-nits=150"),
	} {
		if err := s.Validate(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	valid := Campaign()
	if n := testing.AllocsPerRun(10, func() { _ = valid.Validate() }); n != 0 {
		t.Errorf("Validate allocates %v times", n)
	}
}

func TestInfoAsJSON(t *testing.T) {
	all := All()
	got, err := json.Marshal(all[slices.IndexFunc(all, func(i Info) bool { return i.Name == "bloom" })])
	want := `{"name":"bloom","group":"Lens","range":"on or off","default":"on","help":"A glow around bright pixels.","cheapest":"off","costliest":"on"}`
	if err != nil || string(got) != want {
		t.Errorf("%s: %v", got, err)
	}
}

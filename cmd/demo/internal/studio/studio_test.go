package studio

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
)

// desk is a studio that draws nothing, in a folder that has room.gltf and triangle.gltf.
type desk struct {
	*Studio
	t      *testing.T
	folder string
}

// newDesk takes the names and contents of more files.
func newDesk(t *testing.T, open string, files ...string) desk {
	return newFolder(t, files...).open(open)
}

// newFolder returns a desk that is yet to be opened.
func newFolder(t *testing.T, files ...string) desk {
	d := desk{t: t, folder: t.TempDir()}
	for _, folder := range []string{"testdata", "../../testdata/files"} {
		if err := os.CopyFS(d.folder, os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
	}
	for file := range slices.Chunk(files, 2) {
		d.write(file[0], file[1])
	}
	return d
}

func (d desk) open(name string) desk {
	d.t.Helper()
	return d.openWith(Options{Scene: filepath.Join(d.folder, name), Config: engine.Config{Width: 32, Height: 18}, Log: io.Discard})
}

func (d desk) openWith(o Options) desk {
	d.t.Helper()
	var err error
	if d.Studio, err = Open(d.t.Context(), o); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		d.watcher.Close()
		if err := d.renderer.Close(); err != nil && !errors.Is(err, engine.ErrDeviceLost) {
			d.t.Error(err)
		}
	})
	return d
}

func (d desk) write(name, text string) {
	if err := os.WriteFile(filepath.Join(d.folder, name), []byte(text), 0o666); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.folder, name))
	return string(text)
}

func (d desk) try(c command) outcome { return d.run(func() (string, error) { return d.do(c) }) }

func (d desk) must(commands ...command) {
	d.t.Helper()
	for _, c := range commands {
		if o := d.try(c); o.Error != "" {
			d.t.Fatalf("%+v: %s", c, o.Error)
		}
	}
}

func (d desk) reloaded() error { return d.reload(d.t.Context(), stageFile|otherFiles) }

func set(item, field string, value any) command {
	return command{Do: "set", Item: item, Field: field, Value: value}
}

var save, undo, redo = command{Do: "save"}, command{Do: "undo"}, command{Do: "redo"}

func (d desk) fields(item string) (all []field) {
	for _, g := range d.panel(item).Groups {
		all = append(all, g.Fields...)
	}
	return all
}

func (d desk) value(item, id string) any {
	for _, f := range d.fields(item) {
		if f.ID == id {
			return f.Value
		}
	}
	return nil
}

func (d desk) items() []string {
	items := []string{"grade"}
	for _, h := range d.outliner() {
		for _, e := range h.Entries {
			items = append(items, e.Item)
		}
	}
	return items
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-3, 1e-3)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// trial returns another value for a field, or nil.
func trial(f field) any {
	switch f.Kind {
	case "number":
		if f.Step == 0 {
			return significant(math.Sqrt(f.Min*f.Max), 2)
		}
		return f.Min + math.Round(0.6*(f.Max-f.Min)/f.Step)*f.Step
	case "vector":
		return []any{1.0, 2.0, float64(len(f.ID))}
	case "color":
		return []any{1.0, 0.5, 0.25}
	case "wheel":
		return []any{f.Max, f.Max, f.Max - 0.25}
	case "toggle":
		return f.Value != true
	case "choice":
		return f.Choices[(slices.Index(f.Choices, f.Value.(string))+1)%len(f.Choices)]
	case "text":
		return f.Value.(string) + ` "<b>`
	}
	return nil
}

func TestEveryFieldTakesAValueAndIsSaved(t *testing.T) {
	d := newDesk(t, "room.gltf")
	d.must(set("sky", "kind", physicalSky), set("fog", "density", 0.1), command{Do: "bookmark"}, command{Do: "bookmark"}, set("sequence", "fly-through", nil))
	for _, kind := range lampKinds[scene.Point:] {
		d.must(command{Do: "add-light", Value: kind})
	}
	for _, item := range d.items() {
		for i := len(d.fields(item)) - 1; i >= 0; i = min(i, len(d.fields(item))) - 1 { // The first may change which others there are.
			if f := d.fields(item)[i]; trial(f) != nil && f.ID != "size" && f.ID != "play" {
				d.must(set(item, f.ID, trial(f)))
				if got := d.value(item, f.ID); f.Kind == "number" && math.Abs(numberOf(got)/numberOf(trial(f))-1) < 0.02 {
					continue // Some are worked out from rounded keys.
				}
				want(t, item+" "+f.ID, d.value(item, f.ID), trial(f))
			}
		}
	}
	d.must(command{Do: "select", Item: "camera/1"}, set("sequence", "time", 0.0), save)
	again := d.open("room.gltf")
	want(t, "items", again.items(), d.items())
	again.slot = d.slot
	for _, item := range d.items() {
		for _, f := range d.fields(item) {
			want(t, "reopened: "+item+" "+f.ID, again.value(item, f.ID), f.Value)
		}
	}
	for d.state().Undo != "" {
		d.must(undo)
	}
	want(t, "after all is undone", d.value("node/0/Key", "candela"), 5.0)
}

func TestEverySettingTakesTheEndsOfItsControl(t *testing.T) {
	d := newDesk(t, "room.gltf")
	for _, f := range d.fields("settings") {
		values := []any{trial(f)}
		if f.Kind == "number" && !strings.HasSuffix(f.ID, "-nits") { // Those limit each other.
			values = append(values, f.Min, f.Max)
		}
		for _, value := range values {
			d.must(set("settings", f.ID, value))
			want(t, f.ID, d.value("settings", f.ID), value)
		}
		d.must(command{Do: "revert"})
	}
}

const handWritten = "\ufeff# My room.\r\nmodel = [{file = 'room.gltf'}] # Here.\r\nsun.direction = [\r\n  0, # East.\r\n  -1,\r\n  0,\r\n]\r\nsun.lux = 3.0\r\n\r\n[[material]] # Walls.\r\nname = 'Paint'\r\nroughness = 0.25 # Satin.\r\n"

func TestSavingKeepsTheUsersLines(t *testing.T) {
	d := newDesk(t, "my.toml", "my.toml", handWritten)
	drag := func(value float64) command {
		return command{Do: "set", Item: "material/0/Paint", Field: "roughness", Value: value, Gesture: "one"}
	}
	d.must(save)
	want(t, "with no edit", d.read("my.toml"), handWritten)
	d.must(set("sky", "lux", 5.0), drag(0.4), drag(0.5), set("node/2/Bulb", "candela", 9.0), set("grade", "contrast", 1.5), undo, save)
	edited := strings.NewReplacer("3.0", "5", "0.25", "0.5").Replace(handWritten)
	want(t, "saved", d.read("my.toml"), edited+"\r\n[[node]]\r\nname = \"Bulb\"\r\noccurrence = 2\r\ncandela = 9\r\n")
	d.must(set("node/2/Bulb", "candela", nil), save)
	want(t, "reset", d.read("my.toml"), edited)
	d.must(undo, undo, undo, undo, redo)
	want(t, "a drag is one step", []any{d.value("sky", "lux"), d.value("material/0/Paint", "roughness"), d.state().Unsaved}, []any{5.0, 0.25, true})
}

func TestAnEditMadeElsewhereIsMergedAndNeverOverwritten(t *testing.T) {
	d := newDesk(t, "my.toml", "my.toml", handWritten)
	d.must(set("sky", "lux", 5.0), set("material/0/Paint", "metallic", 0.5), command{Do: "move", Motion: motion{Orbit: mgl32.Vec2{1, 0}}})
	camera, theirs := d.camera(), strings.NewReplacer("3.0", "7", "0.25", "0.75").Replace(handWritten)
	d.write("my.toml", theirs)
	want(t, "saving at once fails", strings.Contains(d.try(save).Error, "not overwritten"), true)

	d.write("my.toml", "[sun")
	want(t, "a broken file fails", d.reloaded() != nil, true)
	d.write("my.toml", theirs)
	want(t, "reloading", d.reloaded(), nil)
	values := func() []any {
		return []any{d.value("sky", "lux"), d.value("material/0/Paint", "metallic"), d.value("material/0/Paint", "roughness")}
	}
	want(t, "merged", values(), []any{5.0, 0.5, 0.75})
	want(t, "the camera", d.camera(), camera)
	want(t, "conflicts", d.state().Conflicts, []string{"sun lux"})
	want(t, "saving still fails", d.try(save).Error != "" && d.read("my.toml") == theirs, true)
	d.must(command{Do: "resolve", Value: "theirs"}, save)
	want(t, "resolved", values(), []any{7.0, 0.5, 0.75})
	d.must(undo, undo)
	want(t, "undone", values(), []any{5.0, 1.0, 0.75})
}

func TestAnErrorNamesNoStageThatIsYetToBeSaved(t *testing.T) {
	_, err := Open(t.Context(), Options{Scene: "studio.go"})
	want(t, err.Error(), strings.HasPrefix(err.Error(), "studio.go is not glTF"), true)
}

func TestEditsToWhatIsGoneAreSetAside(t *testing.T) {
	d := newDesk(t, "my.toml", "my.toml", "[[model]]\nfile = 'room.gltf'\n")
	d.must(set("material/0/Paint", "metallic", 0.5), set("node/0/Key", "candela", 9.0))
	room := d.read("room.gltf")
	d.write("room.gltf", strings.Replace(room, "Paint", "Plaster", 1))
	want(t, "reloading", d.reloaded(), nil)
	want(t, "what is left", []any{d.value("node/0/Key", "candela"), strings.Contains(d.state().Problem, `["Paint"]`)}, []any{9.0, true})
	d.write("room.gltf", room)
	want(t, "reloading", d.reloaded(), nil)
	d.must(undo)
	want(t, "brought back", d.value("material/0/Paint", "metallic"), 0.5)
}

func TestDaylightIsWrittenOnlyOnceTheLightIsEdited(t *testing.T) {
	d := newDesk(t, "triangle.gltf")
	model := d.read("triangle.gltf")
	d.must(set("grade", "tonemap", "agx"), save)
	want(t, "graded", d.read("triangle.studio.toml"), "base = \"triangle.gltf\"\n\n[settings]\ntonemap = \"agx\"\n")
	d.must(command{Do: "add-light", Value: "point"}, save)
	again := d.open("triangle.studio.toml")
	want(t, "lit", []any{again.value("sky", "kind"), again.value("sky", "lux"), d.read("triangle.gltf")}, []any{paintedSky, 8.0, model})
}

func TestBookmarksBecomeASequenceAndTheViewIsSaved(t *testing.T) {
	d := newDesk(t, "room.gltf")
	var eyes []mgl32.Vec3
	for range 3 {
		d.must(command{Do: "move", Motion: motion{Orbit: mgl32.Vec2{0.5, 0.1}, Zoom: 0.5}}, command{Do: "bookmark"})
		eyes = append(eyes, d.camera().Eye)
	}
	d.must(set("sequence", "fly-through", nil), set("camera/2", "name", "Last"), set("camera/0", "delete", nil), command{Do: "frame"})
	command := d.try(save).Message
	s, err := stage.Options{}.Open(t.Context(), filepath.Join(d.folder, "room.studio.toml"))
	if err != nil {
		t.Fatal(err)
	}
	var got []mgl32.Vec3
	for _, shot := range s.Sequence.Shots {
		c, _ := s.World.Camera(shot.Camera)
		got = append(got, c.Eye)
	}
	want(t, "the shots", got, eyes[1:])
	want(t, "the command", strings.HasSuffix(command, " --size 32x18 --camera 'Studio view' --out picture.png"), true)
	want(t, "reopened", d.open("room.gltf").camera().View(), d.camera().View())
}

func TestAnUnmovedViewIsSavedOnceRenderWouldChooseAnother(t *testing.T) {
	const text = "sun.hour = 9\nmodel = {file = 'triangle.gltf', position = [0, 0, 0]}\n"
	d := newDesk(t, "room.gltf", "my.toml", text)
	d.write("triangle.gltf", strings.Replace(d.read("triangle.gltf"), `"nodes": [0, 1]`, `"nodes": [0]`, 1)) // No camera.
	d = d.open("my.toml")
	d.must(save)
	want(t, "at first", d.read("my.toml"), text)
	d.write("my.toml", strings.Replace(text, "[0,", "[9,", 1))
	want(t, "reloading", d.reloaded(), nil)
	d.must(save)
	want(t, "reopened", d.open("my.toml").camera().View(), d.camera().View())
}

func TestALampIsDraggedAndAimed(t *testing.T) {
	d := newDesk(t, "room.gltf")
	key := d.live.node("node/0/Key")
	d.must(command{Do: "select", Item: "node/0/Key"}, command{Do: "drag", Item: "node/0/Key", Place: mgl64.Vec2{0.5, 0.25}})
	if err := d.answer(click{purpose: "aim"}, engine.Pick{Node: d.live.node("node/0/Wall"), Position64: mgl64.Vec3{1, math.Tan(0.45), 1}}); err != nil {
		t.Fatal(err)
	}
	// It is 2 m from the camera, and halfway from the middle to the top.
	want(t, "its place", d.live.World.Position(key), mgl64.Vec3{0, math.Tan(0.45), 1})
	want(t, "its aim", []any{d.value("node/0/Key", "azimuth"), d.value("node/0/Key", "elevation")}, []any{90.0, 0.0})
	want(t, "its marker", d.markers(d.camera())[0].Place, mgl64.Vec2{0.5, 0.25})
}

func TestAClickFindsTheMaterial(t *testing.T) {
	mesh := new(scene.Mesh)
	for _, z := range []float32{1, 0, -1} {
		mesh.Primitives = append(mesh.Primitives, scene.Primitive{Material: scene.NewMaterial(), Indices: []uint32{0, 1, 2}, Positions: []mgl32.Vec3{{0, 0, z}, {1, 0, z}, {0, 1, z}}})
	}
	want(t, "the middle one", materialAt(mesh, mgl32.Vec3{0.2, 0.2, 0.01}, mgl32.Vec3{0, 0, -5}) == mesh.Primitives[1].Material, true)
}

func TestOnlyAChangeOfLightUnsettlesThePicture(t *testing.T) {
	d := newDesk(t, "room.gltf")
	for _, c := range []struct {
		command
		lit, framed bool
	}{
		{set("grade", "contrast", 1.2), false, false}, {command{Do: "select", Item: "node/0/Wall"}, false, false},
		{set("node/0/Key", "candela", 1.0), true, false}, {set("settings", "ssao", false), true, false}, {set("node/0/Front", "fov", 20.0), true, true},
	} {
		was := d.revisions
		d.must(c.command)
		want(t, c.Field, []bool{d.revisions.Picture > was.Picture, d.revisions.Lit > was.Lit, d.revisions.Framed > was.Framed}, []bool{true, c.lit, c.framed})
	}
}

func TestLightPicturesShrinkWithTheFrameTime(t *testing.T) {
	ms := time.Millisecond
	want(t, "divisors", []int{divisorFor(0, 1920), divisorFor(50*ms, 1920), divisorFor(200*ms, 1920), divisorFor(9000*ms, 1920), divisorFor(9000*ms, 100)}, []int{1, 1, 2, 8, 1})
}

package engine

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func cropped(m *hdr.Image, area image.Rectangle) *hdr.Image {
	part := hdr.NewImage(area.Dx(), area.Dy())
	for y := range area.Dy() {
		copy(part.Pix[3*y*part.Width:][:3*part.Width], m.Pix[3*((y+area.Min.Y)*m.Width+area.Min.X):])
	}
	return part
}

func TestEachViewportShowsWhatItsCameraDoesAlone(t *testing.T) {
	s := yard()
	s.area, s.outputs = image.Rect(2, 0, 62, 70), SDR
	s.others = []Viewport{
		{Camera: fromAbove, Area: image.Rect(66, 0, 126, 40)},
		{Camera: fromFront, Area: image.Rect(66, 44, 126, 70), Off: true},
		{Camera: scene.Camera{Eye: vec3{-4, 2, 0}}, Area: image.Rect(96, 20, 126, 50)},
	}
	var ui UIList
	ui.Fill(image.Rect(50, 10, 80, 14), color.NRGBA{255, 0, 0, 255})
	check(t, shared.SetUI(ui))
	check(t, shared.SetLines(Line{From: vec3{0, 5, 0}, To: vec3{0, 5, 0}, Width: 4, Color: color.NRGBA{0, 0, 255, 255}, OnTop: true}))
	together, shown := s.draw(t), must(shared.SDR())
	check(t, shared.SetUI())
	check(t, shared.SetLines())

	for at, want := range map[image.Point]color.RGBA{
		{55, 12}: {255, 0, 0, 255}, {64, 12}: {255, 0, 0, 255}, {75, 12}: {255, 0, 0, 255}, // The UI, over two views and the gap.
		{64, 30}: {0, 0, 0, 255}, {70, 60}: {0, 0, 0, 255}, {95, 19}: {0, 0, 255, 255},
	} {
		if got := shown.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
	for i, v := range []Viewport{{Camera: s.camera, Area: s.area}, s.others[0], s.others[2]} {
		seen := image.Rectangle{Max: v.Area.Size()}
		if i == 1 {
			seen.Max.X = 30 // The last lies over the rest.
		}
		alone := shot{world: s.world, camera: v.Camera, width: v.Area.Dx(), height: v.Area.Dy()}.draw(t)
		if _, largest := difference(cropped(together, seen.Add(v.Area.Min)), cropped(alone, seen)); largest != 0 {
			t.Errorf("the viewport at %v differs from its camera's own picture by up to %v", v.Area, largest)
		}
	}
}

func TestViewportsShareTheirPassesAndAnswerAsOne(t *testing.T) {
	s := shot{world: uniform(1), camera: fromFront, area: image.Rect(0, 0, 60, 72), frames: 4}
	other := scene.Camera{Eye: vec3{20, 0, 10}, Target: vec3{20, 0, 0}, OrthoHeight: 4.5}
	s.others = []Viewport{{Camera: other, Area: image.Rect(68, 0, 128, 72)}}
	place(s.world, nil, card(1, 1), 0, 0, 0)
	unseen := place(s.world, nil, card(1, 1), 10, 0, 0)
	nearSecond := s.world.Add(scene.Node{Mesh: meshgen.Mesh(nil, card(1, 1)), Transform: mgl32.Translate3D(21, 1, 0), Range: &scene.DrawRange{MaxDistance: 12}})
	pixel, _ := other.Pixel(vec3{21, 1, 0}, s.others[0].Area)
	s.before = func(int, *shot) { shared.Pick(pixel) }
	stats := s.play(t)
	if stats.Pick.Node != nearSecond || stats.Pick.Position.Sub(vec3{21, 1, 0}).Len() > 0.06 || stats.Triangles != 4 {
		t.Errorf("it picked %+v, and drew %d triangles", stats.Pick, stats.Triangles)
	}
	if !shared.Visible(s.world, nearSecond) || shared.Visible(s.world, unseen) {
		t.Error("what is visible is not what one of the views has")
	}
	for _, pass := range stats.Passes {
		if strings.HasPrefix(pass.Name, "view 2: ") && !strings.Contains(pass.Name, "present") {
			t.Errorf("%s runs apart from the first view's", pass.Name)
		}
	}
}

func TestAShiftedCameraDrawsAPartOfAWiderPicture(t *testing.T) {
	for name, height := range map[string]float32{"perspective": 0, "orthographic": 4} {
		whole := yard().using(plain("shadows=off detail-error=0"))
		whole.camera.OrthoHeight, whole.width, whole.height = height, 120, 72
		part := whole
		part.width, part.height, part.camera.Shift, part.camera.OrthoHeight = 60, 36, mgl32.Vec2{0.5, -1.0 / 3}, height/2
		part.camera.FieldOfView = mgl32.RadToDeg(2 * float32(math.Atan(math.Tan(math.Pi/8)/2)))
		got, want, differing := part.draw(t), cropped(whole.draw(t), image.Rect(60, 30, 120, 66)), 0
		for i := range 60 * 36 {
			if vec3(got.At(i%60, i/60)).Sub(want.At(i%60, i/60)).Len() > 0.02 {
				differing++
			}
		}
		if t.Logf("%s: %d pixels differ", name, differing); differing > 4 { // Vertices snap anew, so an edge may pass a pixel's centre.
			t.Error("that is too many")
		}
	}
}

func TestAClipPlaneHidesSurfacesAndKeepsTheirShadows(t *testing.T) {
	slow.Test(t)
	world, glass := uniform(0), glowing(vec3{0, 0, 1})
	glass.AlphaMode, glass.BaseColor[3] = scene.AlphaBlend, 0.5
	world.Add(scene.Sun(vec3{0, -1, 0}, math.Pi))
	place(world, matte(grey(0.5)), meshgen.Floor(20), 0, 0, 0)
	place(world, glowing(vec3{1, 0, 0}), meshgen.Box(6, 0.01, 1), 0, 2, -1)
	place(world, glass, meshgen.Quad(vec3{}, vec3{3, 0, 0}, vec3{0, 0, -0.5}), 0, 2, 1)
	s := shot{world: world, camera: fromAbove}
	s.camera.Clip = mgl32.Vec4{-1, -4, 0, 8} // It keeps the floor, and the left half of what is over it.
	for _, by := range []string{"raster", "compute", "paths"} {
		if s.reference = by == "paths"; !s.reference {
			s.settings = plain("geometry=" + by)
		}
		m := s.draw(t)
		near(t, by+": the kept half", s.at(m, vec3{-0.1, 2, -1}), vec3{1, 0, 0}, 0.02)
		near(t, by+": the open floor", s.at(m, vec3{3.6, 0, 0}), grey(0.5), 0.3)
		if floor := s.at(m, vec3{0.1, 0, -1}); floor.Y() > 0.05 || floor.X() == 1 {
			t.Errorf("%s: under the clipped half is %v, and not the floor in its shadow", by, floor)
		}
		if kept, clipped := s.at(m, vec3{-0.1, 2, 1}), s.at(m, vec3{0.1, 2, 1}); !s.reference && (kept.Z()-kept.Y() < 0.4 || clipped.Z() != clipped.Y()) {
			t.Errorf("%s: the blend shows as %v where it is kept, and as %v where it is clipped", by, kept, clipped)
		}
	}
}

func TestAMaterialShowsAViewInTheSameFrame(t *testing.T) {
	world, screen := uniform(0), glowing(grey(1))
	screen.EmissiveMap.Image = painted(30, func(int, int) color.NRGBA { return color.NRGBA{0, 0, 255, 255} })
	place(world, screen, card(4, 4), 0, 0, 0)
	place(world, screen, card(0.12, 0.12), 3, 0, 0)
	lit := place(world, glowing(vec3{40, 20, 0}), card(1, 1), 0, 0, 0)
	watching := scene.Camera{Eye: vec3{50, 0, 10}}.Through(vec3{50, 0, 0.01}, vec3{1, 0, 0}, vec3{0, 1, 0})
	s := shot{world: world, camera: fromFront, frames: 3, others: []Viewport{{Camera: watching, Texture: screen.EmissiveMap.Image}}}
	s.before = func(frame int, s *shot) {
		s.others[0].Off = frame == 2
		check(t, world.Move(lit, mgl32.Translate3D(50.5-float32(frame), 0.5, 0)))
	}
	s.after = func(frame int) {
		m, x := must(shared.Linear()), 1-2*float32(min(frame, 1))
		near(t, "the lit quarter", s.at(m, vec3{x, 1, 0}), vec3{40, 20, 0}, 0.03)
		near(t, "the one beside it", s.at(m, vec3{-x, 1, 0}), vec3{}, 0)
		if far := s.at(m, vec3{3 + 0.03*x, 0.03, 0}); far.X() < 10 || far.X() > 39.5 {
			t.Errorf("a screen of two pixels shows %v, which is not from a coarse mip", far)
		}
	}
	s.play(t)
	s.others, s.after, s.before = nil, nil, nil
	near(t, "the image, once no view draws it", s.at(s.draw(t), vec3{1, 1, 0}), vec3{0, 0, 1}, 0.01)
}

func TestAMirrorShowsTheSceneTurnedRound(t *testing.T) {
	world := uniform(0)
	place(world, matte(grey(1)), meshgen.Box(20, 20, 0.2), 0, 0, -0.1)
	mirror := place(world, material(grey(0.8), 1, 0), card(2, 2), 0.5, 0, 0.001)
	for i, c := range []vec3{{9, 0, 0}, {0, 9, 0}} {
		place(world, glowing(c), meshgen.Box(0.4, 0.4, 0.01), -1, 0.5-float32(i), 2)
	}
	for name, camera := range map[string]scene.Camera{
		"perspective": {Eye: vec3{2, 0.3, 3}}, "orthographic": {Eye: vec3{2, 0, 3}, OrthoHeight: 3}, "far away": {Eye: vec3{2 - 8192, 0.3, 3}, Target: vec3{-8192, 0, 0}, Origin: [3]float64{8192, 0, 0}},
	} {
		for _, area := range []image.Rectangle{{}, image.Rect(0, 0, 24, 20)} {
			m := shot{world: world, camera: camera, others: []Viewport{{Mirror: mirror, Area: area}}}.draw(t)
			for virtual, want := range map[vec3]vec3{{-1, 0.5, -2}: {7.2, 0, 0}, {-1, -0.5, -2}: {0, 7.2, 0}, {-1, 0, -2}: {}} {
				pixel, _ := camera.From([3]float64{}).Pixel(virtual, image.Rect(0, 0, 128, 72))
				if got := vec3(m.At(pixel.X, pixel.Y)); got.Sub(want).Len() > 0.9 {
					t.Errorf("%s, at %v: the image of %v is %v, want %v", name, area.Size(), virtual, got, want)
				}
			}
		}
	}
	away := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 3}, Target: vec3{0, 0, 4}}, others: []Viewport{{Mirror: mirror}}}
	if stats := away.play(t); stats.Triangles != 0 {
		t.Errorf("a mirror behind the camera drew %d triangles", stats.Triangles)
	}
}

func TestViewportsWithGIAgreeWithThePathTracer(t *testing.T) {
	slow.Frames(t)
	c := newCell(100) // The day outside must not reach the room through the wall that the mirror's view clips.
	c.world.Add(lamp(vec3{-1.5, 2, 1}, 5))
	slab(c.world, matte(vec3{0.1, 0.6, 0.1}), vec3{0.5, 0, 1.5}, vec3{1.9, 2, 2})
	mirror := place(c.world, material(grey(0.9), 1, 0), meshgen.Box(3.6, 2.3, 0.02), 0, 1.25, -1.99)
	c.camera, c.frames = scene.Camera{Eye: vec3{-0.4, 1.3, -0.6}, Target: vec3{0, 1.25, -2}, FieldOfView: 50}, 12
	truth := c.byThePathTracer(t)
	c.others = []Viewport{{Mirror: mirror}}
	stops := stopsOff(c.draw(t), truth)
	if t.Logf("a mirror that fills the view is %.3f stops off", stops); !(stops < 0.12) {
		t.Error("that is too far")
	}

	c.area, c.height = image.Rect(0, 0, 96, 54), 108
	c.camera, c.others = scene.Camera{Eye: vec3{0, 3, 9}}, []Viewport{{Camera: c.camera, Area: image.Rect(0, 54, 96, 108)}}
	stops = stopsOff(cropped(c.draw(t), c.others[0].Area), truth)
	if t.Logf("a second view, indoors while the first is outside, is %.3f stops off", stops); !(stops < 0.15) {
		t.Error("that is too far")
	}
}

func TestSteadyViewportsAllocateNothing(t *testing.T) {
	s, texture := yard(), checkerboard(30, 2)
	mirror := place(s.world, material(grey(1), 1, 0), card(2, 2), 0, 1, 0)
	s.others, s.frames = []Viewport{{Mirror: mirror}, {Camera: fromAbove, Texture: texture}, {Camera: fromAbove, Area: image.Rect(0, 0, 30, 30)}}, 3
	s.play(t)
	all := slices.Concat([]Viewport{{Camera: s.camera}}, s.others)
	if n := testing.AllocsPerRun(3, func() {
		all[1].Off = !all[1].Off
		must(shared.RenderViews(s.world, step, all...))
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestBadViewportsAreRefused(t *testing.T) {
	s, texture := yard(), checkerboard(4, 2)
	s.play(t)
	nan, bare := float32(math.NaN()), s.world.Add(scene.Node{})
	for want, all := range map[string][]Viewport{
		"there are 0 viewports":     nil,
		"there are 9 viewports":     make([]Viewport, 9),
		"the first viewport":        {{Texture: texture}},
		"cannot be Off":             {{Off: true}},
		"viewport 1: its area":      {{}, {Area: image.Rect(100, 0, 129, 10)}},
		"its texture is 0x0":        {{}, {Texture: new(image.NRGBA)}},
		"must be zero":              {{}, {Texture: texture, Mirror: bare}},
		"has the same texture":      {{}, {Texture: texture}, {Texture: texture}},
		"is not a node with a mesh": {{}, {Mirror: bare}},
		"not finite":                {{Camera: scene.Camera{Clip: mgl32.Vec4{nan}}}},
		"is not finite":             {{Camera: scene.Camera{Shift: mgl32.Vec2{nan}}}},
		"its aspect -1":             {{Camera: scene.Camera{Aspect: -1}}},
	} {
		if _, err := shared.RenderViews(s.world, step, all...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

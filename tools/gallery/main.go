// Command gallery draws each feature off and on, and writes docs/gallery.md with its pictures.
// Run it from the root of the module.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const (
	width, height = 1280, 720
	frames        = 24
	step          = time.Second / 30
)

// crop is the size of the part of a frame that a pair shows.
var crop = image.Pt(480, 360)

func main() {
	out := flag.String("out", "docs", "the folder to write to")
	only := flag.String("only", "", "the title of the one picture to draw again")
	models := flag.String("models", "", "a folder with Sponza.gltf and classroom.glb; without it the walks keep their pictures")
	flag.Parse()
	if err := run(*out, *only, *models); err != nil {
		log.Fatal(err)
	}
}

func run(folder, only, models string) (err error) {
	r, err := engine.New(engine.Config{Width: width, Height: height})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()

	page := fmt.Sprintf("<!-- Generated with its pictures by go run ./tools/gallery. Do not edit. -->\n\n# Gallery\n\nThese were drawn on: %s.\n"+
		"In each pair the feature is off on the left and on on the right; both are parts of a %d×%d frame.\n", r.Device().Name, width, height)
	add := func(title, caption string, drawn bool, draw func() (image.Image, error)) error {
		name := "gallery/" + strings.ReplaceAll(strings.ToLower(title), " ", "-") + ".jpg"
		if page += fmt.Sprintf("\n## %s\n\n![%[1]s](%s)\n\n%s\n", title, name, caption); !drawn || only != "" && only != title {
			return nil
		}
		m, err := draw()
		if err != nil {
			return fmt.Errorf("%s: %w", title, err)
		}
		return atomicfile.Write(filepath.Join(folder, name), func(w io.Writer) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 84}) })
	}
	for _, p := range pictures {
		if err := add(p.title, p.caption(), true, func() (image.Image, error) { return p.draw(r) }); err != nil {
			return err
		}
	}
	for _, w := range walks {
		if err := add(w.title, w.caption(), models != "", func() (image.Image, error) { return w.draw(models) }); err != nil {
			return err
		}
	}
	return atomicfile.WriteBytes(filepath.Join(folder, "gallery.md"), []byte(page))
}

func (p *picture) caption() string {
	text := fmt.Sprintf("`%s%s`, camera `%s`.", scenes.Prefix, p.scene, p.camera)
	if p.off != "" {
		text += " Left: `" + p.off + "`."
	}
	if p.both != "" {
		text += " Both: `" + p.both + "`."
	}
	return strings.TrimSpace(text + " " + p.note)
}

func (p *picture) draw(r *engine.Renderer) (image.Image, error) {
	on, err := p.frame(r, false)
	if err != nil || p.center == (image.Point{}) {
		return on, err
	}
	off, err := p.frame(r, true)
	if err != nil {
		return nil, err
	}
	const gap = 4
	pair := image.NewRGBA(image.Rect(0, 0, 2*crop.X+gap, crop.Y))
	for i, m := range []*image.RGBA{off, on} {
		draw.Draw(pair, image.Rectangle{Max: crop}.Add(image.Pt(i*(crop.X+gap), 0)), m, p.center.Sub(crop.Div(2)), draw.Src)
	}
	return pair, nil
}

func (p *picture) frame(r *engine.Renderer, off bool) (*image.RGBA, error) {
	content, err := scenes.Open(p.scene)
	if err != nil {
		return nil, err
	}
	world := content.World
	s, changes := settings.Campaign(), "budget-ms=0 "+p.both
	if off {
		changes += " " + p.off
		p.strip(world)
	}
	for _, change := range strings.Fields(changes) {
		name, value, _ := strings.Cut(change, "=")
		if err := s.Set(name, value); err != nil {
			return nil, err
		}
	}
	cameras := world.Cameras()
	i := slices.IndexFunc(cameras, func(c scene.Camera) bool { return c.Name == p.camera })
	if i < 0 {
		return nil, fmt.Errorf("there is no camera %q", p.camera)
	}
	camera := cameras[i]
	camera.FieldOfView /= cmp.Or(p.zoom, 1)
	if content.Follow != nil {
		err = content.Follow(nil, camera, &s)
	}
	if err := cmp.Or(err, r.SetSettings(s)); err != nil {
		return nil, err
	}
	for frame := range frames {
		if p.moving {
			world.SetTime(p.seconds - float64(frames-1-frame)*step.Seconds())
		} else {
			world.SetTime(p.seconds)
		}
		if _, err := r.Render(world, camera, step); err != nil {
			return nil, err
		}
	}
	return r.SDR()
}

// strip takes the feature out of the scene's materials, if no setting turns it off.
func (p *picture) strip(world *scene.Scene) {
	for _, n := range world.Nodes() {
		for i := 0; p.without != nil && n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
			p.without(n.Mesh.Primitives[i].Material)
		}
	}
}

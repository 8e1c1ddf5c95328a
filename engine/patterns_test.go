package engine

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// underASpot has one of π candela, 1 m over a white floor. Its +X is the world's, and its +Y the world's -Z.
func underASpot(l scene.Light) shot {
	l.Kind = scene.Spot
	return shot{world: litFloor(matte(grey(1)), aimed(l, math.Pi, vec3{0, 1, 0}, vec3{})), camera: fromAbove, settings: forBakes()}
}

// bare returns the floor's radiance with no pattern.
func bare(p vec3) float32 { return float32(math.Pow(float64(1+p.LenSqr()), -1.5)) }

func TestASpotProjectsItsCookie(t *testing.T) {
	slow.Test(t)
	quarters := [4]color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {188, 188, 188, 255}, {255, 255, 255, 51}}
	cookie := painted(64, func(x, y int) color.NRGBA {
		if x < 8 {
			return color.NRGBA{}
		}
		return quarters[y/32*2+x/32]
	})
	s := underASpot(scene.Light{Cookie: cookie, InnerAngle: 60, OuterAngle: 60}) // It reaches 1.73 m, and its dark margin starts at 1.3.
	const near1, near2, far = 17.0 / 32, 39.0 / 32, 45.0 / 32                    // The middles of pixels.
	s.frames = 4
	for _, s.reference = range []bool{false, true} {
		m := s.draw(t)
		for p, want := range map[vec3]vec3{
			{-near1, 0, -near1}: {1, 0, 0}, {near1, 0, -near1}: {0, 1, 0}, {-near2, 0, near1}: grey(0.503), {near1, 0, near1}: grey(0.2), {-far, 0, near1}: {}, {far, 0, far}: {},
		} {
			near(t, fmt.Sprint("the floor at ", p), s.at(m, p), want.Mul(bare(p)), 0.02)
		}
	}
	s.reference, s.frames = false, 1
	s.draw(t)
	clear(cookie.Pix)
	check(t, shared.UpdateImage(cookie, cookie.Rect))
	near(t, "the floor, once the cookie is black", meanColor(s.draw(t)), vec3{}, 0)

	_, err := shared.Render(underASpot(scene.Light{Cookie: new(image.NRGBA)}).world, fromAbove, step)
	if got := fmt.Sprint(err); !strings.Contains(got, "a light's cookie or profile lacks its pixels") {
		t.Errorf("an empty cookie gives %s", got)
	}
}

func TestASpotFollowsItsProfile(t *testing.T) {
	slow.Test(t)
	share := func(vertical, horizontal float32) float32 {
		return max(1-vertical/55, 0) * (0.6 + 0.4*float32(math.Sin(float64(horizontal+30)*math.Pi/180)))
	}
	s := underASpot(scene.Light{OuterAngle: 5, Profile: scene.NewProfile(func(v, h float32) float32 { return 700 * share(v, h) })})
	m := s.draw(t)
	for _, p := range []vec3{{17, 0, 1}, {17, 0, -1}, {1, 0, -25}, {-9, 0, 9}, {-33, 0, -5}, {49, 0, -1}} {
		p = p.Mul(1.0 / 32)
		vertical, horizontal := math.Atan(float64(p.Len()))*180/math.Pi, math.Atan2(float64(-p[2]), float64(p[0]))*180/math.Pi
		near(t, fmt.Sprint("the floor at ", p), s.at(m, p), grey(bare(p)*share(float32(vertical), float32(horizontal))), 0.02)
	}
}

func TestAFineCookieShowsItsMeanFromAfar(t *testing.T) {
	slow.Test(t)
	stripes := painted(1024, func(x, _ int) color.NRGBA { return [2]color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}}[x/2%2] })
	s := underASpot(scene.Light{Cookie: stripes, InnerAngle: 60, OuterAngle: 60})
	m := s.draw(t)
	for x := float32(1) / 32; x < 1; x += 1.0 / 16 {
		p := vec3{x, 0, x}
		near(t, fmt.Sprint("the floor at ", p), s.at(m, p), grey(0.5*bare(p)), 0.03)
	}
}

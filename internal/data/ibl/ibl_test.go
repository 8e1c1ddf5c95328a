package ibl

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/slow"
)

func texel(level []uint16, i int, scale float32) (rgb mgl64.Vec3) {
	for c := range rgb {
		rgb[c] = float64(float16.Frombits(level[4*i+c]).Float32()) * float64(scale)
	}
	return rgb
}

// cubeTexel returns the direction and solid angle of the i-th texel of a cube's level. It
// follows the table of faces in Vulkan's specification.
func cubeTexel(i, size int) (mgl64.Vec3, float64) {
	face := [6]struct{ major, s, t mgl64.Vec3 }{
		{mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 0, -1}, mgl64.Vec3{0, -1, 0}},
		{mgl64.Vec3{-1, 0, 0}, mgl64.Vec3{0, 0, 1}, mgl64.Vec3{0, -1, 0}},
		{mgl64.Vec3{0, 1, 0}, mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 0, 1}},
		{mgl64.Vec3{0, -1, 0}, mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 0, -1}},
		{mgl64.Vec3{0, 0, 1}, mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, -1, 0}},
		{mgl64.Vec3{0, 0, -1}, mgl64.Vec3{-1, 0, 0}, mgl64.Vec3{0, -1, 0}},
	}[i/(size*size)]
	step := 2 / float64(size)
	d := face.major.Add(face.s.Mul((float64(i%size)+0.5)*step - 1)).Add(face.t.Mul((float64(i/size%size)+0.5)*step - 1))
	length := d.Len()
	return d.Mul(1 / length), step * step / (length * length * length)
}

// panoramaTexel returns the direction and solid angle of a panorama's texel.
func panoramaTexel(m *hdr.Image, x, y int) (mgl64.Vec3, float64) {
	step := math.Pi / float64(m.Height)
	zenith, azimuth := (float64(y)+0.5)*step, 2*math.Pi*((float64(x)+0.5)/float64(m.Width)-0.5)
	sin := math.Sin(zenith)
	return mgl64.Vec3{sin * math.Sin(azimuth), math.Cos(zenith), -sin * math.Cos(azimuth)},
		4 * math.Pi * sin * math.Sin(step/2) / float64(m.Width)
}

func paint(width, height int, color func(d mgl64.Vec3) [3]float32) *hdr.Image {
	m := hdr.NewImage(width, height)
	for y := range height {
		for x := range width {
			d, _ := panoramaTexel(m, x, y)
			m.Set(x, y, color(d))
		}
	}
	return m
}

func plain(width, height int, rgb [3]float32) *hdr.Image {
	return paint(width, height, func(mgl64.Vec3) [3]float32 { return rgb })
}

func widen(rgb [3]float32) mgl64.Vec3 {
	return mgl64.Vec3{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}
}

// relativeError is that of the worst channel, and NaN if any is.
func relativeError(got, want mgl64.Vec3) (worst float64) {
	for c := range got {
		if got[c] != want[c] {
			worst = max(worst, math.Abs(got[c]/want[c]-1))
		}
	}
	return worst
}

func requireUniform(t *testing.T, light *Light, want mgl64.Vec3) {
	t.Helper()
	for name, texture := range map[string]Texture{"backdrop": light.Backdrop, "specular": light.Specular, "irradiance": light.Irradiance} {
		faces := 6
		if name == "backdrop" {
			faces = 1
		}
		for i, level := range texture.Levels {
			count := faces * (texture.Width >> i) * (texture.Height >> i)
			if count == 0 || len(level) != 4*count {
				t.Fatalf("%s level %d has %d values for %d texels", name, i, len(level), count)
			}
			for j := range count {
				if got := texel(level, j, light.Scale); !(relativeError(got, want) < 0.001) {
					t.Fatalf("%s level %d texel %d is %v, want %v", name, i, j, got, want)
				}
			}
		}
	}
}

func TestUniformLightStaysUniform(t *testing.T) {
	for _, c := range []struct {
		width, height int
		rgb           [3]float32
	}{
		{1, 1, [3]float32{1, 0.5, 0.25}},
		{3, 7, [3]float32{3e38, 1e38, 1e35}},
		{700, 1, [3]float32{1e-20, 2e-20, 0}},
		{1, 700, [3]float32{0.3, 0.7, 2}},
		{301, 149, [3]float32{}},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			requireUniform(t, Prepare(plain(c.width, c.height, c.rgb), 200, false), widen(c.rgb))
			requireUniform(t, Uniform(c.rgb), widen(c.rgb))
		})
	}
}

func TestUnusableInputIsBlack(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, rgb := range [][3]float32{{nan, inf, 2}, {-1, -inf, 2}} {
		requireUniform(t, Prepare(plain(4, 2, rgb), 0, false), mgl64.Vec3{0, 0, 2})
		requireUniform(t, Uniform(rgb), mgl64.Vec3{0, 0, 2})
	}
	for _, m := range []*hdr.Image{nil, {}, {Width: 4, Height: 2}} {
		requireUniform(t, Prepare(m, 0, false), mgl64.Vec3{})
	}
}

func TestSizes(t *testing.T) {
	for _, c := range []struct{ width, limit, backdrop, specular, levels int }{
		{16, 4096, 16, 128, 5},
		{512, 0, 512, 128, 5},
		{1500, 1000, 1000, 256, 6},
	} {
		light := Prepare(hdr.NewImage(c.width, c.width/2), c.limit, false)
		got := [...]int{light.Backdrop.Width, light.Backdrop.Height, light.Specular.Width, len(light.Specular.Levels)}
		if want := [...]int{c.backdrop, c.backdrop / 2, c.specular, c.levels}; got != want {
			t.Errorf("width %d: backdrop size, specular size and levels are %v, want %v", c.width, got, want)
		}
	}
}

// Radiance of 2 + d mirrors as 2 + n, and gives an irradiance of π(2 + ⅔n).
func TestOrientation(t *testing.T) {
	light := Prepare(paint(256, 128, func(d mgl64.Vec3) [3]float32 {
		return [3]float32{2 + float32(d[0]), 2 + float32(d[1]), 2 + float32(d[2])}
	}), 0, false)
	for slope, cube := range map[float64]Texture{1: light.Specular, 2.0 / 3: light.Irradiance} {
		for i := range len(cube.Levels[0]) / 4 {
			n, _ := cubeTexel(i, cube.Width)
			got, want := texel(cube.Levels[0], i, light.Scale), n.Mul(slope).Add(mgl64.Vec3{2, 2, 2})
			if !(relativeError(got, want) < 0.005) {
				t.Fatalf("cube of %d along %v: got %v, want %v", cube.Width, n, got, want)
			}
		}
	}
}

func TestSunKeepsItsEnergyAndHue(t *testing.T) {
	const sky = 0.01
	sun := [3]float32{300000, 200000, 100000}
	for name, at := range map[string][2]int{"high": {300, 70}, "seam": {0, 127}, "cube corner": {64, 78}, "zenith": {100, 0}} {
		t.Run(name, func(t *testing.T) {
			m := plain(512, 256, [3]float32{sky, sky, sky})
			m.Set(at[0], at[1], sun)
			toSun, solidAngle := panoramaTexel(m, at[0], at[1])
			power, ambient := widen(sun).Mul(solidAngle), mgl64.Vec3{sky, sky, sky}
			light := Prepare(m, 0, false)

			if got := texel(light.Backdrop.Levels[0], at[1]*m.Width+at[0], light.Scale); !(relativeError(got, widen(sun)) < 0.001) {
				t.Errorf("the backdrop's sun is %v, want %v", got, sun)
			}
			for i := range len(light.Irradiance.Levels[0]) / 4 {
				n, _ := cubeTexel(i, light.Irradiance.Width)
				got, want := texel(light.Irradiance.Levels[0], i, light.Scale), ambient.Add(power.Mul(max(n.Dot(toSun), 0)/math.Pi))
				if !(relativeError(got, want) < 0.005) {
					t.Fatalf("irradiance along %v is %v, want %v", n, got, want)
				}
			}
			for i, level := range light.Specular.Levels {
				var total mgl64.Vec3
				for j := range len(level) / 4 {
					_, solidAngle := cubeTexel(j, light.Specular.Width>>i)
					total = total.Add(texel(level, j, light.Scale).Sub(ambient).Mul(solidAngle))
				}
				want := power
				if i == 0 && at[1] == 0 {
					// The mirror is bilinear, like the backdrop, and a clamped tent over the
					// top row covers 13/12 of that row's solid angle.
					want = power.Mul(13.0 / 12)
				}
				if !(relativeError(total, want) < 0.03) {
					t.Errorf("specular level %d holds %v of the sun, want %v", i, total, want)
				}
			}
		})
	}
}

// bruteForce returns a function that sums a whole panorama under a GGX lobe.
func bruteForce(m *hdr.Image) func(n mgl64.Vec3, roughness float64) mgl64.Vec3 {
	lights := make([]struct{ x, y, z, solidAngle float64 }, m.Width*m.Height)
	for i := range lights {
		d, solidAngle := panoramaTexel(m, i%m.Width, i/m.Width)
		lights[i].x, lights[i].y, lights[i].z, lights[i].solidAngle = d[0], d[1], d[2], solidAngle
	}
	return func(n mgl64.Vec3, roughness float64) mgl64.Vec3 {
		a2 := math.Pow(roughness, 4)
		var r, g, b, total float64
		for i, l := range lights {
			if nl := n[0]*l.x + n[1]*l.y + n[2]*l.z; nl > 0 {
				d := (1+nl)/2*(a2-1) + 1
				w := nl * l.solidAngle / (d * d)
				r, g, b, total = r+w*float64(m.Pix[3*i]), g+w*float64(m.Pix[3*i+1]), b+w*float64(m.Pix[3*i+2]), total+w
			}
		}
		return mgl64.Vec3{r, g, b}.Mul(1 / total)
	}
}

var panoramas = []string{"spruit_sunrise_1k.hdr", "lebombo_1k.hdr"}

func load(tb testing.TB, name string) *hdr.Image {
	tb.Helper()
	m, err := hdr.Load(assettest.Path(tb, "env", name))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestRealPanoramasMatchBruteForce(t *testing.T) {
	slow.Test(t)
	for _, name := range panoramas {
		t.Run(name, func(t *testing.T) {
			m := load(t, name)
			light, exact := Prepare(m, 0, false), bruteForce(m)
			check := func(level []uint16, size int, roughness float64) {
				const samples = 60
				var worst, mean float64
				for k := range samples {
					i := k * 104729 % (6 * size * size)
					n, _ := cubeTexel(i, size)
					e := relativeError(texel(level, i, light.Scale), exact(n, roughness))
					worst, mean = max(worst, e), mean+e/samples
				}
				t.Logf("size %d, roughness %.2f: mean error %.2f%%, worst %.2f%%", size, roughness, 100*mean, 100*worst)
				if !(worst < 0.04 && mean < 0.015) {
					t.Error("want a mean under 1.5% and a worst under 4%")
				}
			}
			last := len(light.Specular.Levels) - 1
			for i := 1; i <= last; i++ {
				check(light.Specular.Levels[i], light.Specular.Width>>i, 1-math.Sqrt(1-float64(i)/float64(last)))
			}
			check(light.Irradiance.Levels[0], light.Irradiance.Width, 1)
		})
	}
}

func TestResultDoesNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := Prepare(Sky([3]float32{1, 1, 0}), 0, false)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, Prepare(Sky([3]float32{1, 1, 0}), 0, false)) {
		t.Error("five cores give other textures than one")
	}
}

func BenchmarkPrepare(b *testing.B) {
	for _, name := range panoramas {
		b.Run(name, func(b *testing.B) {
			m := load(b, name)
			for b.Loop() {
				Prepare(m, 4096, false)
			}
		})
	}
	b.Run("sky", func(b *testing.B) {
		for b.Loop() {
			Prepare(Sky([3]float32{1, 1, 0}), 4096, false)
		}
	})
}

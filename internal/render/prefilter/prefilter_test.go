package prefilter

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/slow"

	"github.com/keel/keel/internal/test/panoramatest"
)

// filtered is what the device has made of a panorama, in cd/m².
type filtered struct {
	specular   []level
	irradiance level
}

type level struct {
	size   int
	texels []mgl64.Vec3
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openFilter returns a function that filters a panorama, sun and all.
func openFilter(t *testing.T) func(*hdr.Image) filtered {
	slow.Test(t)
	device, err := gpu.Open(gpu.Options{Validate: true})
	check(t, err)
	t.Cleanup(func() { check(t, cmp.Or(device.ValidationErrors(), device.Close())) })
	sampler, err := device.Sampler(gpu.SamplerDesc{WrapV: gpu.Clamp})
	check(t, err)
	return func(m *hdr.Image) (f filtered) {
		light := ibl.Prepare(m, 4096, false)
		b := light.Backdrop
		panorama, err := device.NewTexture(gpu.ImageDesc{Format: gpu.RGBA16F, Width: b.Width, Height: b.Height}, [][]byte{gpu.Bytes(b.Texels)})
		check(t, err)
		defer panorama.Close()
		cubes, err := FromPanorama(device, gpu.Binding{Image: panorama, Sampler: sampler})
		check(t, err)
		defer cubes.Close()
		read := func(cube *gpu.Image, mip int) level {
			l := level{size: cube.Width >> mip}
			for face := range 6 {
				data, err := device.Read(cube.Part(gpu.Part{Level: mip, Levels: 1, Layer: face, Layers: 1}), sampled)
				check(t, err)
				halves := make([][4]float16.Float16, l.size*l.size)
				copy(gpu.Bytes(halves), data)
				for _, h := range halves {
					l.texels = append(l.texels, panoramatest.Widen([3]float32{h[0].Float32(), h[1].Float32(), h[2].Float32()}).Mul(float64(light.Scale)))
				}
			}
			return l
		}
		for mip := range cubes.Prefiltered.Levels {
			f.specular = append(f.specular, read(cubes.Prefiltered, mip))
		}
		f.irradiance = read(cubes.Irradiance, 0)
		return f
	}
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

func TestUniformLightStaysUniform(t *testing.T) {
	filter := openFilter(t)
	for _, m := range []*hdr.Image{panoramatest.Plain(3, 7, [3]float32{3e38, 1e38, 1e35}), panoramatest.Plain(1, 1, [3]float32{})} {
		f, want := filter(m), panoramatest.Widen(m.At(0, 0))
		for _, l := range append(f.specular, f.irradiance) {
			for i, got := range l.texels {
				if !(panoramatest.RelativeError(got, want) < 0.001) {
					t.Fatalf("texel %d of the level of %d is %v, want %v", i, l.size, got, want)
				}
			}
		}
	}
}

// Radiance of 2 + d mirrors as 2 + n, and gives an irradiance of π(2 + ⅔n).
func TestOrientation(t *testing.T) {
	f := openFilter(t)(panoramatest.Paint(256, 128, func(d mgl64.Vec3) [3]float32 {
		return [3]float32{2 + float32(d[0]), 2 + float32(d[1]), 2 + float32(d[2])}
	}))
	for slope, l := range map[float64]level{1: f.specular[0], 2.0 / 3: f.irradiance} {
		for i, got := range l.texels {
			n, _ := cubeTexel(i, l.size)
			if want := n.Mul(slope).Add(mgl64.Vec3{2, 2, 2}); !(panoramatest.RelativeError(got, want) < 0.005) {
				t.Fatalf("cube of %d along %v: got %v, want %v", l.size, n, got, want)
			}
		}
	}
}

func TestOneBrightTexelKeepsItsEnergyAndHue(t *testing.T) {
	const sky = 0.01
	filter, lamp := openFilter(t), [3]float32{300000, 200000, 100000}
	for name, at := range map[string][2]int{"seam": {0, 127}, "cube corner": {64, 78}, "zenith": {100, 0}} {
		m := panoramatest.Plain(512, 256, [3]float32{sky, sky, sky})
		m.Set(at[0], at[1], lamp)
		toLamp, solidAngle := panoramatest.Texel(m, at[0], at[1])
		power, ambient := panoramatest.Widen(lamp).Mul(solidAngle), mgl64.Vec3{sky, sky, sky}
		f := filter(m)
		for i, got := range f.irradiance.texels {
			n, _ := cubeTexel(i, f.irradiance.size)
			if want := ambient.Add(power.Mul(max(n.Dot(toLamp), 0) / math.Pi)); !(got.Sub(want).Len() < 0.01*power.Len()/math.Pi) {
				t.Errorf("%s: irradiance along %v is %v, want %v", name, n, got, want)
				break
			}
		}
		for _, l := range f.specular {
			var total mgl64.Vec3
			for i, got := range l.texels {
				_, solidAngle := cubeTexel(i, l.size)
				total = total.Add(got.Sub(ambient).Mul(solidAngle))
			}
			if !(panoramatest.RelativeError(total, power) < 0.03) {
				t.Errorf("%s: the level of %d holds %v, want %v", name, l.size, total, power)
			}
		}
	}
}

// bruteForce returns a function that sums a whole panorama under a GGX lobe.
func bruteForce(m *hdr.Image) func(n mgl64.Vec3, roughness float64) mgl64.Vec3 {
	lights := make([]struct{ x, y, z, solidAngle float64 }, m.Width*m.Height)
	for i := range lights {
		d, solidAngle := panoramatest.Texel(m, i%m.Width, i/m.Width)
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

func TestRealPanoramasMatchBruteForce(t *testing.T) {
	filter := openFilter(t)
	for name, step := range map[string]int{"spruit_sunrise_1k.hdr": 1, "lebombo_1k.hdr": 2} { // A cube of each size.
		whole, err := hdr.Load(assettest.Path(t, "env", name))
		check(t, err)
		m := hdr.NewImage(whole.Width/step, whole.Height/step)
		for i := range m.Width * m.Height {
			m.Set(i%m.Width, i/m.Width, whole.At(i%m.Width*step, i/m.Width*step))
		}
		f, exact := filter(m), bruteForce(m)
		for i, l := range append(f.specular[1:], f.irradiance) {
			const samples = 60
			var worst, mean float64
			roughness := 1 - math.Sqrt(max(1-float64(i+1)/float64(len(f.specular)-1), 0))
			for k := range samples {
				at := k * 104729 % len(l.texels)
				n, _ := cubeTexel(at, l.size)
				e := panoramatest.RelativeError(l.texels[at], exact(n, roughness))
				worst, mean = max(worst, e), mean+e/samples
			}
			report := fmt.Sprintf("%s, size %d, roughness %.2f: mean error %.2f%%, worst %.2f%%", name, l.size, roughness, 100*mean, 100*worst)
			if t.Log(report); !(worst < 0.04 && mean < 0.015) {
				t.Error("want a mean under 1.5% and a worst under 4%")
			}
		}
	}
}

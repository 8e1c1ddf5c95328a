package benchmarks

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/keel/keel/benchmarks/internal/report"
)

const mostScreenshots, screenshotSide = 6, 1000

// screenshots draws some frames of a run again, each at the scale that it had: the first shots
// when calm and at their peaks, and others when calm.
func (p *player) screenshots(rows []report.Row) (shots []report.Screenshot) {
	var frames []int
	for shot := 0; shot < p.script.Shots() && len(frames) < mostScreenshots; shot++ {
		first, length := p.script.Span(shot)
		frames = append(frames, first+length/4)
		if shot < 2 && p.workload != nil {
			frames = append(frames, p.script.Peak(shot))
		}
	}
	p.progress.Begin("Taking screenshots", len(frames))
	settling := min(max(p.frames/20, 3), 16) // For anti-aliasing and exposure.
	for i, frame := range frames {
		still := make(take, settling)
		for i := range still {
			still[i] = p.script.At(frame)
			still[i].Cut, still[i].Announced = i == 0, false
		}
		s := p.config.Settings
		s.Scale, s.BudgetMS = float32(min(max(rows[frame].Scale, 0.1), 1)), 0 // With no budget, a cut settles its light.
		p.use(s)
		p.play(still)
		picture, err := p.renderer.SDR()
		if p.fail(err); !p.ok() {
			break
		}
		var file bytes.Buffer
		p.fail(jpeg.Encode(&file, shrink(picture, screenshotSide), &jpeg.Options{Quality: 85}))
		shots = append(shots, report.Screenshot{Row: rows[frame], JPEG: file.Bytes()})
		p.progress.Reach(i + 1)
	}
	return shots
}

// shrink averages whole blocks of pixels, until neither side is over the given length.
// An 8K picture takes seconds through a general resampler.
func shrink(m *image.RGBA, side int) *image.RGBA {
	size := m.Rect.Size()
	factor := (max(size.X, size.Y) + side - 1) / side
	across, down := min(factor, size.X), min(factor, size.Y)
	small := image.NewRGBA(image.Rect(0, 0, size.X/across, size.Y/down))
	sums := make([]int, small.Stride)
	for y := range small.Rect.Dy() {
		clear(sums)
		for row := y * down; row < (y+1)*down; row++ {
			for x := range small.Rect.Dx() {
				for i, value := range m.Pix[m.PixOffset(x*across, row):][:4*across] {
					sums[4*x+i%4] += int(value)
				}
			}
		}
		for i, sum := range sums {
			small.Pix[y*small.Stride+i] = uint8(sum / (across * down))
		}
	}
	return small
}

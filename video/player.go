// Package video plays a recorded cut-scene, as a picture for a renderer's UI to show while the
// next scene loads. The program ffmpeg decodes it, some frames ahead. There is no sound.
//
// It reads MP4, Matroska, WebM, AVI, Ogg, MPEG, NUT, IVF and Y4M, and refuses playlists. HDR10 and HLG are
// tone mapped to sRGB, which needs an ffmpeg that has the zscale filter. A video that names no colour matrix
// is read as BT.709 if its longer side is at least 1,280 or its shorter side over 576, and otherwise as BT.601.
//
// The package needs neither cgo nor a device.
package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"time"
)

// Options adjusts how a video is played.
type Options struct {
	// FFmpeg is the program to run. Empty means the ffmpeg on PATH.
	FFmpeg string
	// Ahead is how many frames are decoded before they are due, at 4 bytes a pixel. Zero means 8.
	Ahead int
	// Wait makes Advance wait for a frame that is not decoded yet, as suits offline work.
	Wait bool
}

// Stats count a video's frames so far.
type Stats struct {
	// Shown are those that have been the picture, and Dropped those that were passed over
	// because a later one was due too.
	Shown, Dropped int
	// Stalls counts the calls of Advance in which the frame that was due was not decoded yet.
	Stalls int
}

// Player plays one video, once. Call its methods from one goroutine at a time.
type Player struct {
	source  *source
	path    string
	wait    bool
	picture image.NRGBA

	free, decoded chan []byte
	stop          context.CancelFunc
	failure       error // The decoder's, to be read once decoded is closed.

	now   time.Duration
	stats Stats
	done  bool
	err   error
}

// Open starts to decode a file, and returns a player whose picture is the first frame. It waits
// until the frames ahead are ready. The player stops when ctx is done, and must be closed.
func Open(ctx context.Context, path string, o Options) (*Player, error) {
	const mostAhead = 1000
	if o.Ahead < 0 || o.Ahead > mostAhead {
		return nil, fmt.Errorf("%s: Ahead is %d frames, and must be 0 to %d", path, o.Ahead, mostAhead)
	}
	s, err := probe(ctx, cmp.Or(o.FFmpeg, "ffmpeg"), path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	buffers := cmp.Or(o.Ahead, 8) + 1
	p := &Player{
		source: s, path: path, wait: o.Wait, free: make(chan []byte, buffers), decoded: make(chan []byte, buffers),
		picture: image.NRGBA{Stride: 4 * s.width, Rect: image.Rect(0, 0, s.width, s.height)},
	}
	for range buffers {
		p.free <- make([]byte, 4*s.width*s.height)
	}
	ctx, p.stop = context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer close(p.decoded)
		p.failure = s.decode(ctx, p.free, p.decoded)
	}()
	for filling := true; filling && len(p.decoded) < buffers; {
		select {
		case <-ended:
			filling = false
		case <-time.After(time.Millisecond):
		}
	}
	if p.picture.Pix = <-p.decoded; p.picture.Pix == nil {
		p.stop()
		return nil, fmt.Errorf("%s: %w", path, cmp.Or(p.failure, errors.New("ffmpeg found no frame in it")))
	}
	p.stats.Shown = 1
	return p, nil
}

// Close stops ffmpeg, and waits for it to end. The picture stays. A second call does nothing.
func (p *Player) Close() {
	p.stop()
	for range p.decoded { //nolint:revive // It is closed once the decoder has ended.
	}
	p.done = true
}

// Picture returns the current frame, in sRGB. It is always the same image, whose Pix Advance replaces.
func (p *Player) Picture() *image.NRGBA { return &p.picture }

// Rate returns the frames a second. A video with a varying rate is played at a constant one.
func (p *Player) Rate() float64 { return float64(p.source.frames) / float64(p.source.seconds) }

// Done reports whether the last frame has had its time, or the player has failed or been closed.
func (p *Player) Done() bool { return p.done }

// Stats returns the counts so far.
func (p *Player) Stats() Stats { return p.stats }

// Fit returns the largest rectangle of the video's shape in the middle of a screen.
func (p *Player) Fit(screen image.Rectangle) image.Rectangle {
	aspect, size := p.source.pixelAspect*float64(p.source.width)/float64(p.source.height), screen.Size()
	size = image.Pt(min(size.X, int(math.Round(float64(size.Y)*aspect))), min(size.Y, int(math.Round(float64(size.X)/aspect))))
	corner := screen.Min.Add(screen.Size().Sub(size).Div(2))
	return image.Rectangle{corner, corner.Add(size)}
}

// Advance plays on by dt, and reports whether the picture has changed. It neither waits nor
// allocates, and cannot play backward. Where the file is damaged, it keeps the last good frame
// and from then on returns the error.
func (p *Player) Advance(dt time.Duration) (changed bool, err error) {
	p.now += max(dt, 0)
	for due := p.source.frameAt(p.now); !p.done && p.stats.Shown+p.stats.Dropped <= due; {
		pixels := p.next()
		if pixels == nil {
			break
		}
		p.free <- p.picture.Pix
		if p.picture.Pix = pixels; changed {
			p.stats.Dropped++
		} else {
			p.stats.Shown++
		}
		changed = true
	}
	return changed, p.err
}

// next returns nil at the end, and in a stall.
func (p *Player) next() (pixels []byte) {
	if p.wait {
		pixels = <-p.decoded
	} else {
		select {
		case pixels = <-p.decoded:
		default:
			p.stats.Stalls++
			return nil
		}
	}
	if p.done = pixels == nil; p.done && p.failure != nil {
		p.err = fmt.Errorf("%s: %w", p.path, p.failure)
	}
	return pixels
}

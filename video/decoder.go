package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// containers leaves out playlists and the like, which would have ffmpeg open further files.
const containers = "mov,matroska,avi,ogg,mpeg,mpegts,nut,ivf,yuv4mpegpipe"

const highestRate = 1000

// A source is a video file, and what its first frame says of it.
type source struct {
	program, url  string
	width, height int
	// The frame rate is frames in so many seconds.
	frames, seconds int64
	// pixelAspect is a pixel's width over its height.
	pixelAspect float64
	// conversion is the filters that give sRGB.
	conversion string
}

// probe has ffmpeg decode a frame as YUV4MPEG, whose header has all that ffprobe would be needed for.
func probe(ctx context.Context, program, path string) (*source, error) {
	if err := inputfile.Check(path); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &source{program: program, url: "file:" + path, pixelAspect: 1}
	header := prefix{most: lineBytes}
	run := s.command(ctx, "-frames:v", "1", "-pix_fmt", "gray", "-f", "yuv4mpegpipe")
	run.Stdout = &header
	if err := run.start(); err != nil {
		return nil, err
	}
	if err := run.wait(); err != nil {
		return nil, err
	}
	var fields string
	var across, down float64
	if _, err := fmt.Sscanf(header.firstLine(), "YUV4MPEG2 W%d H%d F%d:%d I%s A%g:%g", &s.width, &s.height, &s.frames, &s.seconds, &fields, &across, &down); err != nil {
		return nil, errors.New("ffmpeg found no frame in it")
	}
	if across > 0 && down > 0 {
		s.pixelAspect = across / down
	}
	switch {
	case min(s.width, s.height) < 1 || max(s.width, s.height) > limits.VideoSide:
		return nil, fmt.Errorf("it is %dx%d, and no side may be over %d", s.width, s.height, limits.VideoSide)
	case min(s.frames, s.seconds) < 1 || s.frames/s.seconds > highestRate:
		return nil, fmt.Errorf("its frame rate is %d/%d, and must be above 0 and at most %d", s.frames, s.seconds, highestRate)
	}
	if s.conversion, err = s.findConversion(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// frameAt returns the frame that a time falls in. A sum of steps that were each rounded down to
// a nanosecond still reaches the frame that it was meant to.
func (s *source) frameAt(t time.Duration) int {
	const slack = 1e-3 // Of a frame.
	return int(math.Floor(t.Seconds()*float64(s.frames)/float64(s.seconds) + slack))
}

// decode fills free buffers with frames, at a constant rate, until the video or ctx ends.
func (s *source) decode(ctx context.Context, free <-chan []byte, decoded chan<- []byte) error {
	filters := fmt.Sprintf("fps=%d/%d,%s,scale=%d:%d", s.frames, s.seconds, s.conversion, s.width, s.height)
	run := s.command(ctx, "-vf", filters, "-pix_fmt", "rgba", "-f", "rawvideo")
	frames, err := run.StdoutPipe()
	if err != nil {
		return err
	}
	if err := run.start(); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return run.wait()
		case pixels := <-free:
			if _, err := io.ReadFull(frames, pixels); errors.Is(err, io.EOF) {
				return run.wait()
			} else if err != nil {
				return cmp.Or(run.wait(), err)
			}
			decoded <- pixels // It has room for every buffer.
		}
	}
}

// ffmpeg is one run of the program, which writes a source's first video stream to its stdout.
type ffmpeg struct {
	*exec.Cmd
	ctx       context.Context
	url       string
	complaint prefix
}

func (s *source) command(ctx context.Context, output ...string) *ffmpeg {
	args := []string{"-nostdin", "-loglevel", "error", "-xerror", "-protocol_whitelist", "file", "-format_whitelist", containers, "-i", s.url, "-map", "0:v:0"}
	run := &ffmpeg{Cmd: exec.CommandContext(ctx, s.program, append(append(args, output...), "pipe:1")...), ctx: ctx, url: s.url}
	run.complaint.most = lineBytes
	run.Stderr, run.WaitDelay = &run.complaint, time.Second
	return run
}

func (f *ffmpeg) start() error {
	switch err := f.Start(); {
	case err == nil || f.ctx.Err() != nil && errors.Is(err, f.ctx.Err()):
		return err
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("a video needs %s, which is not on PATH; install it, as with apt install ffmpeg or winget install ffmpeg", f.Args[0])
	default:
		return fmt.Errorf("ffmpeg does not run: %w", err)
	}
}

// speaker is how ffmpeg says which of its parts complains.
var speaker = regexp.MustCompile(`^(\[.*? @ \w+\] )+`)

// wait takes any complaint as a failure: ffmpeg can end well on a file that is cut off.
func (f *ffmpeg) wait() error {
	err := f.Wait()
	cause := strings.TrimPrefix(speaker.ReplaceAllString(f.complaint.firstLine(), ""), f.url+": ")
	switch {
	case f.ctx.Err() != nil:
		return f.ctx.Err()
	case strings.HasPrefix(cause, "Format not on whitelist"):
		return errors.New("it is not a kind of video that Keel plays; use MP4, Matroska or WebM")
	case strings.HasPrefix(cause, "Stream map"):
		return errors.New("it has no video stream")
	case cause != "":
		return fmt.Errorf("ffmpeg cannot decode it: %s", cause)
	case err != nil:
		return fmt.Errorf("ffmpeg failed: %w", err)
	}
	return nil
}

const lineBytes = 1024

// A prefix keeps the start of what is written to it.
type prefix struct {
	most int
	kept []byte
}

func (w *prefix) Write(p []byte) (int, error) {
	w.kept = append(w.kept, p[:min(len(p), w.most-len(w.kept))]...)
	return len(p), nil
}

func (w *prefix) firstLine() string {
	line, _, _ := strings.Cut(string(w.kept), "\n")
	return strings.TrimSpace(line)
}

// Package mp4 writes MP4 files through ffmpeg: H.264 in BT.709, or HEVC in HDR10.
package mp4

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
)

// Format describes a video.
type Format struct {
	Width, Height int
	// Rate is in frames a second.
	Rate float64
	// PeakNits is the peak of the display that HDR10 frames were made for. Zero means SDR.
	PeakNits float64
}

// CheckSize refuses what the encoders would: colour is stored for each 2×2 pixels.
func (f Format) CheckSize() error {
	const least = 16
	if width, height := max(f.Width+f.Width%2, least), max(f.Height+f.Height%2, least); width != f.Width || height != f.Height {
		return fmt.Errorf("a video's sides must be even and at least %d, such as %dx%d", least, width, height)
	}
	return nil
}

// ffmpeg works in a folder of its own, on these names. It never sees the user's, in which it
// would take a dash for an option and a colon for a protocol.
const draft, finished = "draft.nut", "finished.mp4"

// Writer makes one video. Its file appears only when [Writer.Finish] succeeds.
type Writer struct {
	format       Format
	signal       *signal
	path, folder string
	encoder      *ffmpeg
	planes       []byte
	levels       lightLevels
}

// Create starts a video, which the caller must close. Its errors, like the methods', start with path.
func Create(ctx context.Context, path string, f Format) (*Writer, error) {
	w := &Writer{format: f, signal: &sdr, path: path}
	if f.PeakNits > 0 {
		w.signal = &hdr10
	}
	if err := w.start(ctx); err != nil {
		w.Close()
		return nil, inputfile.Named(w.path, err)
	}
	return w, nil
}

func (w *Writer) start(ctx context.Context) (err error) {
	if err := cmp.Or(w.format.CheckSize(), findEncoder(ctx, w.signal.encoder)); err != nil {
		return err
	}
	// Beside the file, so that a place that cannot be written fails before any frame is drawn.
	if err = os.MkdirAll(filepath.Dir(w.path), 0o777); err == nil {
		w.folder, err = os.MkdirTemp(filepath.Dir(w.path), ".keel-")
	}
	if err != nil {
		return fmt.Errorf("cannot write: %w", inputfile.Cause(err))
	}
	input := fmt.Sprintf("-f rawvideo -pixel_format %s -video_size %dx%d -framerate %g -i pipe:0",
		w.signal.pixelFormat, w.format.Width, w.format.Height, w.format.Rate)
	output := w.delivery("-crf 17")
	if w.signal == &hdr10 {
		// The light levels go into the stream's first bytes, but are known only after the last
		// frame. Until then the frames are kept without loss.
		output = "-c:v ffv1 -level 3 " + draft
	}
	w.encoder, err = startFFmpeg(ctx, w.folder, strings.Fields(input+" "+output), nil)
	return err
}

// delivery returns the arguments that write the finished file.
func (w *Writer) delivery(tuning string) string {
	return fmt.Sprintf("-vf setparams=range=tv:color_primaries=%[1]s:color_trc=%[2]s:colorspace=%[3]s "+
		"-color_range tv -color_primaries %[1]s -color_trc %[2]s -colorspace %[3]s -chroma_sample_location %[4]s -c:v %[5]s %[6]s -movflags +faststart %[7]s",
		w.signal.primaries, w.signal.transfer, w.signal.matrix, w.signal.siting, w.signal.encoder, tuning, finished)
}

// Add appends a frame of full-range codes: sRGB for SDR, and BT.2020 ST 2084 for HDR10.
func (w *Writer) Add(frame image.RGBA64Image) error {
	if got, want := frame.Bounds(), image.Rect(0, 0, w.format.Width, w.format.Height); got != want {
		return inputfile.Named(w.path, fmt.Errorf("a frame covers %v, not %v", got, want))
	}
	if w.signal == &hdr10 {
		w.levels.add(frame)
	}
	w.planes = w.signal.appendPlanes(w.planes[:0], frame)
	return inputfile.Named(w.path, w.encoder.feed(w.planes))
}

// Finish writes the file. HDR10 is encoded only now, and tells reached how many frames are done.
func (w *Writer) Finish(ctx context.Context, reached func(frames int)) error {
	err := w.encoder.wait()
	if err == nil && w.signal == &hdr10 {
		tuning := "-crf 16 -tag:v hvc1 -x265-params log-level=error:hdr10=1:chromaloc=2:repeat-headers=1:" + w.levels.metadata(w.format.PeakNits)
		args := strings.Fields("-i " + draft + " " + w.delivery(tuning))
		if w.encoder, err = startFFmpeg(ctx, w.folder, args, reached); err == nil {
			err = w.encoder.wait()
		}
	}
	if err != nil {
		return inputfile.Named(w.path, err)
	}
	return atomicfile.Write(w.path, func(out io.Writer) error {
		file, err := os.Open(filepath.Join(w.folder, finished))
		if err != nil {
			return err
		}
		_, err = io.Copy(out, file)
		return cmp.Or(err, file.Close())
	})
}

// Close stops ffmpeg if it still runs, and removes all but a finished file.
func (w *Writer) Close() {
	if w.encoder != nil {
		w.encoder.stop()
	}
	_ = os.RemoveAll(w.folder) // A hidden folder that stays is no reason to fail.
}

package mp4

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// findEncoder confirms that ffmpeg is installed, and was built with an encoder.
func findEncoder(ctx context.Context, name string) error {
	list, err := exec.CommandContext(ctx, "ffmpeg", "-hide_banner", "-encoders").Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("a video needs ffmpeg, which is not on PATH; install it, as with apt install ffmpeg or winget install ffmpeg")
	case err != nil:
		return fmt.Errorf("ffmpeg does not run: %w", err)
	case !bytes.Contains(list, []byte(" "+name+" ")):
		return fmt.Errorf("the ffmpeg on PATH has no %s encoder; install a build that has", name)
	}
	return nil
}

// ffmpeg is one run of the program.
type ffmpeg struct {
	command *exec.Cmd
	input   io.WriteCloser
	// wait ends the input, and returns the outcome, however often it is called.
	wait func() error
}

// startFFmpeg runs the program in a folder. If reached is not nil, wait passes it the count of
// frames written so far.
func startFFmpeg(ctx context.Context, folder string, args []string, reached func(frames int)) (*ffmpeg, error) {
	options := []string{"-nostdin", "-loglevel", "error", "-xerror"} // Else a full disk at the very end is no failure.
	if reached != nil {
		options = append(options, "-progress", "pipe:1")
	}
	var complaints strings.Builder
	command := exec.CommandContext(ctx, "ffmpeg", append(options, args...)...)
	command.Dir, command.Stderr = folder, &complaints
	input, inputErr := command.StdinPipe()
	report, reportErr := command.StdoutPipe()
	if err := cmp.Or(inputErr, reportErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("ffmpeg does not run: %w", err)
	}
	return &ffmpeg{command, input, sync.OnceValue(func() error {
		_ = input.Close() // It fails only if ffmpeg is gone, and then Wait says why.
		for lines := bufio.NewScanner(report); lines.Scan(); {
			if frames, err := strconv.Atoi(strings.TrimPrefix(lines.Text(), "frame=")); err == nil && reached != nil {
				reached(frames)
			}
		}
		if err := command.Wait(); err != nil {
			cause, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n")
			return fmt.Errorf("ffmpeg failed: %s", cmp.Or(cause, err.Error()))
		}
		return nil
	})}, nil
}

func (f *ffmpeg) feed(data []byte) error {
	if _, err := f.input.Write(data); err != nil {
		return cmp.Or(f.wait(), err) // Its own words say more than a broken pipe.
	}
	return nil
}

func (f *ffmpeg) stop() {
	_, _ = f.command.Process.Kill(), f.wait()
}

//go:build linux && !nowindow && !wayland

package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// need skips a test that lacks a program, or fails it where tests may not skip.
func need(t *testing.T, programs ...string) {
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil && os.Getenv("KEEL_REQUIRE_ASSETS") != "" {
			t.Fatalf("KEEL_REQUIRE_ASSETS is set, but %s is not installed", name)
		} else if err != nil {
			t.Skipf("needs %s; keel.sh test installs it", name)
		}
	}
}

// eventually waits for something that another process does. Its limit only ends a hang.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(2 * time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// process is a program that runs beside a test, and ends with it.
type process struct {
	*exec.Cmd
	t      *testing.T
	exited chan struct{}
	mutex  sync.Mutex
	output []byte
	read   int
}

func launch(t *testing.T, command *exec.Cmd) *process {
	p := &process{Cmd: command, t: t, exited: make(chan struct{})}
	command.Stdout, command.Stderr, command.WaitDelay = p, p, time.Second
	check(t, command.Start())
	go func() {
		_ = command.Wait() // ProcessState has the outcome.
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // It may have ended already.
		select {
		case <-p.exited:
		case <-time.After(10 * time.Second):
			_ = command.Process.Kill()
			<-p.exited
		}
		if t.Failed() {
			t.Logf("%s said:\n%s", command.Args[0], p.output)
		}
	})
	return p
}

func (p *process) Write(data []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.output = append(p.output, data...)
	return len(data), nil
}

func (p *process) ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// says waits for a new line that holds text, and returns the rest of it.
func (p *process) says(text string) (rest string) {
	p.t.Helper()
	eventually(p.t, text, func() bool {
		ended := p.ended()
		p.mutex.Lock()
		defer p.mutex.Unlock()
		_, after, _ := bytes.Cut(p.output[p.read:], []byte(text))
		line, after, found := bytes.Cut(after, []byte("\n"))
		if found {
			rest, p.read = string(line), len(p.output)-len(after)
		} else if ended {
			p.t.Fatalf("it ended without saying %q", text)
		}
		return found
	})
	return rest
}

// succeeds waits for the end. With --validate, success means that validation was silent.
func (p *process) succeeds() {
	p.t.Helper()
	if eventually(p.t, "the end", p.ended); !p.ProcessState.Success() {
		p.t.Fatalf("it ended with %v", p.ProcessState)
	}
}

// xServer is an X server of the test's own, with no window manager.
type xServer struct {
	t           *testing.T
	framebuffer string
}

// startX sets DISPLAY, and moves to a folder that holds the test's files and the user's own.
func startX(t *testing.T) xServer {
	need(t, "Xvfb", "xdotool")
	folder := enterFolder(t)
	reader, writer, err := os.Pipe()
	check(t, err)
	command := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", "400x300x24", "-nolisten", "tcp", "-noreset", "-fbdir", folder)
	command.ExtraFiles = []*os.File{writer}
	launch(t, command)
	check(t, writer.Close())
	number, err := bufio.NewReader(reader).ReadString('\n')
	check(t, err)
	check(t, reader.Close())
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	return xServer{t, filepath.Join(folder, "Xvfb_screen0")}
}

func enterFolder(t *testing.T) string {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("testdata/files")))
	t.Chdir(folder)
	t.Setenv("XDG_CONFIG_HOME", folder)
	t.Setenv("XDG_CACHE_HOME", folder)
	return folder
}

// do runs xdotool.
func (x xServer) do(words string) string {
	x.t.Helper()
	out, err := exec.Command("xdotool", strings.Fields(words)...).CombinedOutput()
	if err != nil {
		x.t.Fatalf("xdotool %s: %v: %s", words, err, out)
	}
	return strings.TrimSpace(string(out))
}

// at returns a pixel of the screen, which the server keeps in an XWD file.
func (x xServer) at(p image.Point) color.RGBA {
	data, err := os.ReadFile(x.framebuffer)
	check(x.t, err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	headerBytes, rowBytes, paletteSize := field(0), field(12), field(19)
	bgr := data[headerBytes+12*paletteSize+p.Y*rowBytes+4*p.X:]
	return color.RGBA{bgr[2], bgr[1], bgr[0], 255}
}

func (x xServer) shows(what string, p image.Point, is func(color.RGBA) bool) {
	x.t.Helper()
	eventually(x.t, what, func() bool { return is(x.at(p)) })
}

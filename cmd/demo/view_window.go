//go:build !nowindow

package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/keel/keel/cmd/demo/internal/viewer"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/window"
)

// hasDisplay reports whether a window opens.
func hasDisplay() bool {
	w, err := window.Open(window.Options{Hidden: true})
	if err == nil {
		w.Close()
	}
	return err == nil
}

func (f *viewFlags) show(args []string) error {
	if f.printKeys {
		return f.writeKeys()
	}
	o, err := f.options(args, window.Buttons())
	if err != nil {
		return err
	}
	w, err := window.Open(window.Options{Title: "Keel", Width: o.Config.Width, Height: o.Config.Height})
	if err != nil {
		return fmt.Errorf("%w; demo render draws without a window", err)
	}
	defer w.Close()
	o.Config.Window = w.Surface()
	v, err := viewer.New(w, o)
	if err != nil {
		return err
	}
	interrupted, stop := cli.UntilInterrupt()
	defer stop()
	for v.Running() && interrupted.Err() == nil {
		turn(v, w)
	}
	return v.Close()
}

func turn(v *viewer.Viewer, w *window.Window) {
	v.Wait()
	for _, event := range w.Poll() {
		deliver(v, event)
	}
	v.Frame()
}

func deliver(v *viewer.Viewer, e window.Event) {
	switch e.Kind {
	case window.Press:
		v.Press(e.Name)
	case window.Repeat:
		v.Repeat(e.Name)
	case window.Release:
		v.Release(e.Name)
	case window.Point:
		v.Point(e.X, e.Y)
	case window.Drop:
		v.Drop(e.Name)
	case window.Reshape:
		v.Reshape()
	case window.Quit:
		v.Quit()
	}
}

func (f *viewFlags) writeKeys() error {
	keys, err := f.loadKeys(window.Buttons())
	if err != nil {
		return err
	}
	fmt.Println(`# Keys for demo view --keys FILE. Actions that are joined by + share their keys.`)
	fmt.Printf("# The keys are: %s\n\n", strings.Join(window.Buttons(), " "))
	return keys.Write(os.Stdout)
}

// devicesOnDisplay lists the devices, with what each can show in a window if one opens.
func devicesOnDisplay() ([]engine.Device, error) {
	w, noWindow := window.Open(window.Options{Hidden: true})
	if noWindow != nil {
		return devicesWithout(noWindow.Error())
	}
	defer w.Close()
	surface := w.Surface()
	devices, err := engine.DevicesFor(surface)
	if err != nil {
		return devicesWithout(err.Error())
	}
	onX11 := strings.Contains(strings.Join(surface.Extensions, " "), "VK_KHR_x") // xcb or xlib.
	for i, d := range devices {
		if onX11 && d.NoHDR != "" && d.Lacks == "" {
			devices[i].NoHDR = "X11 has no HDR; on a Wayland desktop, build with -tags wayland"
		}
	}
	return devices, nil
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/keel/keel/cmd/demo/internal/studio"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/lightflags"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/settings"
)

type studioFlags struct {
	studio.Options
	settings     lightflags.Settings
	size, listen string
	seconds      float64
	noBrowser    bool
}

func studioCommand() *cobra.Command {
	var f studioFlags
	c := &cobra.Command{
		Use:   "studio [SCENE]",
		Short: "Light, grade and save a scene, in a browser",
		Long: "Light, grade and save a scene, in a browser. The first line of output is the address to open.\n" +
			"It saves into a stage, or for any other scene into NAME.studio.toml. Flags that change the picture are saved too.",
		Args: cobra.MaximumNArgs(1),
		RunE: f.serve,
	}
	flags := c.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:0", "the `ADDRESS` to serve on; port 0 takes any that is free")
	flags.BoolVar(&f.noBrowser, "no-browser", false, "do not open the page")
	flags.StringVar(&f.size, "size", "", "the picture's size, as `WxH` (default: 1920x1080, or on a CPU 768x432)")
	f.settings.Register(flags)
	flags.StringVar(&f.Env, "env", "", "a .hdr or .exr panorama, or a uniform `r,g,b` in cd/m²")
	flags.StringVar(&f.LUT, "lut", "", "grade the colours with a .cube `FILE`")
	flags.StringVar(&f.Variant, "variant", "", "the `NAME` of a material variant, for every model that has it")
	flags.StringVar(&f.Camera, "camera", "", "the `NAME` of the camera to start with")
	flags.Float64Var(&f.seconds, "time", 0, "where animations and the sequence stand, in `SECONDS`")
	flags.BoolVar(&f.AllowOutside, "allow-outside", false, "let a model name files outside its folder")
	flags.StringVar(&f.Config.Device, "device", "", "pick a GPU by a part of its `NAME`")
	flags.BoolVar(&f.Config.Validate, "validate", false, "turn on Vulkan validation, and show any message")
	return c
}

func (f *studioFlags) serve(c *cobra.Command, args []string) (err error) {
	f.Scene, f.Log = append(args, scenes.Prefix+"showcase")[0], os.Stderr
	if f.Config.Width, f.Config.Height, err = parseSize(f.pictureSize()); err != nil {
		return err
	}
	if !(f.seconds >= 0 && f.seconds <= 1e6) {
		return cli.Usagef("--time %v: want from 0 to a million seconds", f.seconds)
	}
	f.Time = (&sceneFlags{seconds: f.seconds}).start()
	f.Settings = func(s *settings.Settings) (err error) {
		if c.Flags().Changed("preset") {
			*s, err = f.settings.Start()
		}
		return cmp.Or(err, f.settings.Change(s))
	}
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer func() { _ = listener.Close() }() // Serving closes it first.
	s, err := studio.Open(c.Context(), f.Options)
	if err != nil {
		return err
	}
	return s.Serve(untilLeft(s), listener, func(address, once string) {
		if fmt.Println(address); !f.noBrowser {
			go openInBrowser(once)
		}
	})
}

// untilLeft is [cli.UntilInterrupt], but with unsaved work it takes a second Ctrl-C, soon after the first.
func untilLeft(s *studio.Studio) context.Context {
	ctx, stop := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer stop()
		defer signal.Stop(signals)
		for asked := (time.Time{}); <-signals == os.Interrupt && time.Since(asked) > 10*time.Second && s.HasUnsavedWork(); asked = time.Now() {
			fmt.Fprintln(os.Stderr, "\nThere are unsaved edits. Save them in the page, or press Ctrl-C again to end without them.")
		}
	}()
	return ctx
}

func (f *studioFlags) pictureSize() string {
	if f.size != "" {
		return f.size
	}
	devices, _ := engine.Devices() // Opening one says what is wrong.
	if i := slices.IndexFunc(devices, func(d engine.Device) bool {
		return strings.Contains(strings.ToLower(d.Name), strings.ToLower(f.Config.Device))
	}); i >= 0 && devices[i].Kind == "cpu" {
		return "768x432"
	}
	return "1920x1080"
}

func openInBrowser(address string) {
	opener := exec.Command("xdg-open", address)
	switch runtime.GOOS {
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	case "darwin":
		opener = exec.Command("open", address)
	}
	if opener.Run() != nil {
		fmt.Fprintln(os.Stderr, "Open that address in a browser. Ctrl-C ends the studio.")
	}
}

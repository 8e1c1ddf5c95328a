package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/internal/app/lightflags"
)

const onCores = "cpu"

func lightingKind() kind {
	var (
		o       lighting.Options
		sources lightflags.Sources
		chosen  lightflags.Settings
		helper  cook.Helper
		device  string
	)
	return kind{
		name: "lighting", short: "Bake the lightmaps, shadows and probes of a stage or a glTF file",
		takes: "glTF file, or stage with a [[model]] and, in a folder, a [lighting] section", alone: withLightingSection,
		helper: func() cook.Helper { return helper },
		prepare: func() (err error) {
			if device != onCores {
				if o.Device, err = bakeDevice(device); err != nil {
					return err
				}
			}
			helper, err = lightingHelper(o, sources, chosen)
			return err
		},
		flags: func(c *cobra.Command) {
			c.Flags().Float32Var(&o.Density, "density", 0, "lightmap `texels` a metre (default: the stage's, or 16)")
			c.Flags().Float32Var(&o.MemoryMB, "memory-mb", 0, "the most `MB` that baked lighting takes (default: the stage's, or 250)")
			c.Flags().IntVar(&o.Samples, "samples", 0, "`paths` from each texel of a lightmap (default: the stage's, or 256)")
			c.Flags().Float32Var(&o.ProbeSpacing, "probe-spacing", 0, "`metres` between light probes (default: the stage's, or 1)")
			c.Flags().BoolVar(&o.Draft, "draft", false, "bake for a quick look: half the density and an eighth of the samples")
			c.Flags().StringVar(&device, "device", "", "trace on the GPU whose `name` contains this, or with \""+onCores+"\" on the CPU (default: the best GPU, if there is one)")
			sources.Register(c.Flags())
			chosen.Register(c.Flags())
		},
	}
}

// lightingHelper bakes in the light that the demo draws with, given the same flags.
func lightingHelper(o lighting.Options, sources lightflags.Sources, chosen lightflags.Settings) (cook.Helper, error) {
	light, err := sources.Load()
	with, presetErr := chosen.Start()
	if err = cmp.Or(err, presetErr, chosen.Change(&with)); err != nil {
		return cook.Helper{}, err
	}
	if o.Settings = &with; sources == (lightflags.Sources{}) {
		return o.Helper(), nil
	}
	return o.HelperWith(fmt.Sprintf("%q", sources), light), nil
}

// withLightingSection gives one to a stage that has none.
func withLightingSection(p *cook.Package) error {
	has := func(kind string) bool {
		return slices.ContainsFunc(p.Objects, func(o *cook.Object) bool { return o.Kind == kind })
	}
	if has("model") && !has("lighting") {
		p.Objects = []*cook.Object{{Kind: "lighting", Name: strings.TrimSuffix(p.Name, path.Ext(p.Name))}}
	}
	return nil
}

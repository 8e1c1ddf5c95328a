package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/dialog"
	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/asset/layered"
	"github.com/keel/keel/asset/mesh"
	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/internal/app/cli"
)

// kind is a KIND of the command line.
type kind struct {
	name, short string
	// takes says what an input must hold, as in "[[material]] table".
	takes string
	// noModels is for a kind that loads no glTF file, and so has no --allow-outside.
	noModels bool
	// flags adds the kind's own flags, if it has any, to its command and to that for all.
	flags func(*cobra.Command)
	// prepare, if not nil, checks those flags and reads what they name, before helper is called.
	prepare func() error
	// helper is called once the flags are parsed.
	helper func() cook.Helper
	// alone, if not nil, changes a package that is the whole input of the kind's own command.
	alone func(*cook.Package) error
}

var kinds = []kind{
	{
		name: "cache", short: "Pack a glTF file's baked animation into a geometry cache",
		takes: "[[cache]] table, and is no glTF file", helper: geocache.Helper,
	},
	{
		name: "dialog", short: "Split spoken lines into banks, and scripts into batches",
		takes: "[[character.line]] or [[script]] table", helper: dialog.Helper, noModels: true,
	},
	effectsKind(),
	lightingKind(),
	{name: "material", short: "Bake stacks of layers down to glTF materials", takes: "[[material]] table", helper: layered.Helper},
	{name: "mesh", short: "Build the levels of detail of a glTF file's meshes", takes: "[[mesh]] table, and is no glTF file", helper: mesh.Helper},
	{
		name: "shader", short: "Compile custom materials' GLSL for Keel's passes",
		takes: "GLSL that defines keelSurface", helper: shader.Helper, noModels: true,
	},
}

func command(name, short string, chosen ...kind) *cobra.Command {
	var out string
	options := cook.Options{Progress: os.Stderr}
	c := &cobra.Command{
		Use: name + " INPUT --out DIR", Short: short,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("%s takes one INPUT, a file or a folder, and got %d", name, len(args))
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if out == "" || options.Workers < 0 {
				return cli.Usagef("--out needs a folder, and --jobs a number from 0 up")
			}
			ctx, stop := cli.UntilInterrupt()
			defer stop()
			if input, err := os.Stat(args[0]); err == nil && !input.IsDir() && name != "all" {
				options.Helpers = append(options.Helpers, cook.Helper{Loaded: chosen[0].alone})
			}
			for _, k := range chosen {
				if k.prepare != nil {
					if err := k.prepare(); err != nil {
						return err
					}
				}
				options.Helpers = append(options.Helpers, k.helper())
			}
			report, err := options.Run(ctx, args[0], out)
			if errors.Is(err, context.Canceled) {
				return errors.New("interrupted; the output is as it was")
			} else if err != nil {
				return err
			}
			if report.Cooked+report.Unchanged+report.Skipped+len(report.Removed) == 0 {
				if name == "all" {
					return fmt.Errorf("%s holds nothing to cook; cook --help lists the kinds", args[0])
				}
				return fmt.Errorf("%s holds no %s", args[0], chosen[0].takes)
			}
			for _, object := range report.Unclaimed {
				if object.Kind == "character" && (name == "dialog" || name == "all") {
					fmt.Fprintf(os.Stderr, "%s has keys that are not cooked: %q\n", object, slices.Sorted(maps.Keys(object.Fields)))
				} else if name == "all" {
					fmt.Fprintf(os.Stderr, "%s is of no kind that is cooked\n", object)
				}
			}
			for _, file := range report.Written {
				fmt.Println(filepath.Join(out, file))
			}
			fmt.Fprintf(os.Stderr, "objects: %d cooked, %d unchanged; files: %d written, %d removed\n",
				report.Cooked, report.Unchanged, len(report.Written), len(report.Removed))
			return nil
		},
	}
	c.Flags().StringVar(&out, "out", "", "the `folder` to cook into")
	c.Flags().IntVarP(&options.Workers, "jobs", "j", 0, "objects to cook at once (default: one for each core)")
	c.Flags().BoolVar(&options.Prune, "prune", false, "also remove what was cooked from files that are gone from INPUT")
	if slices.ContainsFunc(chosen, func(k kind) bool { return !k.noModels }) {
		c.Flags().BoolVar(&options.AllowOutside, "allow-outside", false, "let a model name files outside its folder")
	}
	_ = c.MarkFlagRequired("out") // It fails only if there is no such flag.
	for _, k := range chosen {
		if k.flags != nil {
			k.flags(c)
		}
	}
	return c
}

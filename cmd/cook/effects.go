package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/fx"
)

func effectsKind() kind {
	var pkg string
	return kind{
		name: "effects", short: "Write Go for the particle effects that have compile = true", takes: "[effect] table", noModels: true,
		flags: func(c *cobra.Command) {
			c.Flags().StringVar(&pkg, "package", "effects", "the `name` of the Go package that effects are written to")
		},
		helper: func() cook.Helper {
			return cook.Helper{Kinds: []string{"effect"}, Cook: func(o *cook.Object) *cook.Recipe { return effectRecipe(o, pkg) }}
		},
	}
}

// notInGoFileNames includes the underscore, since Go ignores files such as _a.go and a_windows.go.
var notInGoFileNames = regexp.MustCompile(`[^\pL\pN]+`)

// effectRecipe compiles at once, which is quick. The code is then its own version.
func effectRecipe(o *cook.Object, pkg string) *cook.Recipe {
	if o.Kind != "effect" {
		return nil
	}
	var files map[string][]byte
	effect, err := stage.Options{}.LoadEffect(o.Package.Path)
	if err == nil && !effect.Compile {
		return cook.Skip()
	} else if err == nil {
		files, err = fx.Compile(effect, pkg)
	}
	return &cook.Recipe{Version: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, files))), Run: func(_ context.Context, job *cook.Job) error {
		for ending, code := range files {
			err = cmp.Or(err, job.Write("effect-"+notInGoFileNames.ReplaceAllString(effect.Name, "-")+ending, code))
		}
		return err
	}}
}

// Package effects has the built-in scenes' particle effects, and their compiled code.
package effects

import (
	"embed"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/fx"
	_ "github.com/keel/keel/internal/app/scenes/effects/compiled" // It registers itself.
)

//go:generate go run ../../../../cmd/cook effects . --out compiled --package compiled

//go:embed *.toml
var files embed.FS

// Load returns the effect in one of this folder's files.
func Load(name string) *fx.Effect {
	e, err := stage.Options{FS: files}.LoadEffect(name + ".toml")
	if err != nil {
		panic(err) // A test reads them all.
	}
	return e
}

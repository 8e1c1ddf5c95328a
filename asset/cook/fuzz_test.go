package cook_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/test/assettest"
)

// FuzzCook cooks a package over a manifest whose checksum is right. What cooks once must then be up to date.
func FuzzCook(f *testing.F) {
	f.Add("[[shout]]\nname = 'x'\nfile = 'a.txt'\nsuffix = '!'\n[other]\nkey = [1, {a = 1979-05-27}]",
		`[{"package":"a.toml","kind":"shout","name":"old","key":"0","inputs":{"a.txt":"0"},"outputs":{"gone":"0"}}]`)
	f.Add("[shout]\nfile = 1", `[{"package":"b.toml","outputs":null}]`)
	f.Fuzz(func(t *testing.T, text, manifest string) {
		if assettest.LeavesFolder(text + manifest) {
			return
		}
		k := newKitchen(t)
		k.put("a.toml", text)
		k.must(os.MkdirAll(k.out, 0o777))
		k.must(os.WriteFile(filepath.Join(k.out, ".manifest"), stream.Format{Kind: "manifest", Version: 1}.Encode([]byte(manifest)), 0o666))
		if _, err := k.Options.Run(t.Context(), k.in, k.out); !assettest.Refused(t, err) {
			k.cook(0, "", "")
		}
	})
}

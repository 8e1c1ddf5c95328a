package report

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// FuzzLoad checks that any report that loads can be judged, as a baseline or against one, and then written.
func FuzzLoad(f *testing.F) {
	var seed bytes.Buffer
	if err := madeUp(3).writeJSON(&seed); err != nil {
		f.Fatal(err)
	}
	f.Add(bytes.Join(bytes.Fields(seed.Bytes()), nil))
	for _, damage := range [][2]string{{`"shot": 0`, `"shot": -7`}, {`"frames": 3`, `"frames": -1`}, {`"ms": 8`, `"ms": 1e-300`}, {"[8,8,8]", "[]"}, {"[1,1,1]", "[-9,1e15]"}} {
		f.Add(bytes.ReplaceAll(seed.Bytes(), []byte(damage[0]), []byte(damage[1])))
	}
	path := filepath.Join(f.TempDir(), "report.json")
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		baseline, err := Load(path)
		if assettest.Refused(t, err) {
			return
		}
		for _, pair := range [][2]*Report{{baseline, madeUp(3)}, {madeUp(3), baseline}} {
			r := pair[1]
			r.Judge(pair[0], Limits{MaxRegression: new(5.0)})
			v := view{r, r == baseline}
			if err := cmp.Or(r.WriteText(io.Discard), r.writeJSON(io.Discard), v.writePage(io.Discard), v.writeMarkdown(io.Discard)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

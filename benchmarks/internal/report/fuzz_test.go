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

// FuzzLoad checks that a run can be judged against any baseline that loads, and then written.
func FuzzLoad(f *testing.F) {
	var seed bytes.Buffer
	if err := madeUp(3).writeJSON(&seed); err != nil {
		f.Fatal(err)
	}
	f.Add(bytes.Join(bytes.Fields(seed.Bytes()), nil))
	path := filepath.Join(f.TempDir(), "report.json")
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		baseline, err := Load(path)
		if assettest.Refused(t, err) {
			return
		}
		r := madeUp(3)
		r.Judge(baseline, Limits{MaxRegression: new(5.0)})
		if err := cmp.Or(r.WriteText(io.Discard), r.writeJSON(io.Discard), r.writePage(io.Discard)); err != nil {
			t.Fatal(err)
		}
	})
}

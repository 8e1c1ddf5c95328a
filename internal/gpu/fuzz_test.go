package gpu

import (
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// FuzzInspect checks that whatever is accepted from a host can be bound by a pipeline.
func FuzzInspect(f *testing.F) {
	f.Add(gatherShader)
	const classPrivate = 6 // A binding means nothing on such a variable.
	f.Add(gatherShader + string(Bytes([]uint32{4<<16 | opDecorate, 999, decorationBinding, 48, 4<<16 | opVariable, 8, 999, classPrivate})))
	d, err := Open(Options{})
	if err != nil {
		f.Fatal(err)
	}
	defer func() { _ = d.Close() }()
	f.Fuzz(func(t *testing.T, code string) {
		var in Interface
		unreadable := assettest.Refused(t, in.read(code))
		if _, err := d.Inspect(code); !assettest.Refused(t, err) && (unreadable || min(in.Group[0], in.Group[1]) < 1) {
			t.Fatalf("it accepts %+v", in)
		}
	})
}

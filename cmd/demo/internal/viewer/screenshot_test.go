package viewer

import (
	"os"
	"testing"
)

func TestAScreenshotReplacesNeitherOfItsTwoFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"keel-001.png", "keel-002.pq.png"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got := unusedName(".png", ".pq.png"); got != "keel-003" {
		t.Errorf("got %s", got)
	}
}

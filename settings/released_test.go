package settings

import (
	"os"
	"strings"
	"testing"
)

// The file holds the values that commit 3c4a07a gave. Never write it again.
const releasedFile = "testdata/released/settings.toml"

func TestAReleasedFileOpensWhole(t *testing.T) {
	s := Campaign()
	if err := s.Load(releasedFile); err != nil {
		t.Fatal(err)
	}
	if err := s.Validate(); err != nil {
		t.Error(err)
	}
	text, _ := os.ReadFile(releasedFile)
	spelling, compared := strings.NewReplacer("true", "on", "false", "off", `"`, ""), 0
	for line := range strings.Lines(string(text)) {
		// Quality only stands for a group of the others, which the file then changes.
		if name, value, ok := strings.Cut(strings.TrimSpace(line), " = "); ok && name != qualityName {
			if got, err := s.Get(name); err != nil || got != spelling.Replace(value) {
				t.Errorf("%s is %s, %v; want %s", name, got, err, value)
			}
			compared++
		}
	}
	if compared != 72 {
		t.Errorf("the file has %d settings beside quality", compared)
	}
}

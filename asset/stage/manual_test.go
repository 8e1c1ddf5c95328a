package stage

import (
	"os"
	"regexp"
	"testing"
)

// A section knows the keys that it was asked for, whether the file gives them or not.
func TestTheManualHasEveryKey(t *testing.T) {
	const path = "testdata/released/quay.toml"
	manual, err := os.ReadFile("../../docs/reference/stage.md")
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	root, err := parseStage(string(text) + "\n[[water]]\nsize = [1, 1]\n")
	if err != nil {
		t.Fatal(err)
	}
	l := Options{}.newLoader(path)
	l.fixed = map[string]any{}
	l.readLook(root)
	l.readSections(root, false)
	checked := map[string]bool{}
	for _, section := range root.subtree() {
		for _, key := range section.known {
			name := section.within(key)
			if !checked[name] && section.kind != "settings" && !regexp.MustCompile("[`[.]"+key+"([]`]| =)").Match(manual) {
				t.Errorf("the manual lacks %s", name)
			}
			checked[name] = true
		}
	}
	if len(checked) < 200 {
		t.Errorf("only %d keys were found", len(checked))
	}
}

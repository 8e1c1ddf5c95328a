package tomlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/test/assettest"
)

var (
	deepest = strings.Repeat("[", limits.TOMLDepth) + strings.Repeat("]", limits.TOMLDepth)
	noise   = strings.Repeat("[.{", 99)
	// shallow texts have brackets and dots that do not nest.
	shallow = []string{
		"a = " + deepest, "# " + noise, `a = "\"` + noise + `"`, `a = ['\', '` + noise + `']`, "a = ''", `a = """` + noise + `"` + "\n" + `""""`,
		"a = [" + strings.Repeat("[0.5, 1.5], ", 99) + "]",
	}
)

func TestOnlyRealNestingCounts(t *testing.T) {
	for _, text := range shallow {
		if _, _, err := Decode(text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
		_, line, err := Decode(text + "\nb = [" + deepest + "]")
		if line != strings.Count(text, "\n")+2 || !strings.Contains(fmt.Sprint(err), "deep") {
			t.Errorf("after %s: line %d: %v", text, line, err)
		}
	}
}

// FuzzDecode checks that no valid text hides what follows it from the limit on nesting.
func FuzzDecode(f *testing.F) {
	for _, text := range shallow {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := Decode(text); !assettest.Refused(t, err) && tooDeep(text+"\nb = ["+deepest+"]") < 0 {
			t.Fatal("the nesting after it is not seen")
		}
	})
}

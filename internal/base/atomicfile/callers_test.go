package atomicfile

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestNothingElseCreatesFiles(t *testing.T) {
	var (
		creates = regexp.MustCompile(`\bos\.(WriteFile|Create|OpenFile)\(`)
		// Examples may not import this package.
		excused = regexp.MustCompile(`^examples/|^internal/test/|/gen/|^tools/shadergen/|testdata/|_test\.go$|^internal/base/atomicfile/`)
		module  = os.DirFS("../../..")
	)
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || excused.MatchString(path) {
			return err
		}
		source, err := fs.ReadFile(module, path)
		if call := creates.Find(source); call != nil {
			t.Errorf("%s calls %s), which a full disk or a kill leaves half done", path, call)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

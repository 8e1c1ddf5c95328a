// Package assettest finds the real models, panoramas and grades that tests
// read. They are large and belong to others, so they live outside the
// repository, in the folder that KEEL_ASSETS names. It also has the
// checks that fuzz targets share.
package assettest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Path joins elem to the assets folder. Without KEEL_ASSETS it skips the test,
// so that a fresh clone passes, or fails it if KEEL_REQUIRE_ASSETS is set.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root := os.Getenv("KEEL_ASSETS")
	if root == "" {
		if os.Getenv("KEEL_REQUIRE_ASSETS") != "" {
			tb.Fatal("KEEL_REQUIRE_ASSETS is set, but KEEL_ASSETS does not name the folder of real assets")
		}
		tb.Skip("needs real assets; set KEEL_ASSETS to their folder")
	}
	return filepath.Join(root, filepath.Join(elem...))
}

// Refused reports whether there is an error. It fails the test unless that is one line.
func Refused(t testing.TB, err error) bool {
	t.Helper()
	if err != nil && (err.Error() == "" || strings.ContainsAny(err.Error(), "\r\n")) {
		t.Fatalf("the error is not one line: %q", err)
	}
	return err != nil
}

// LeavesFolder reports whether a fuzzer's text might name a file outside the test's own folder.
func LeavesFolder(text string) bool {
	return strings.ContainsAny(text, `/\`) || strings.Contains(text, "..")
}

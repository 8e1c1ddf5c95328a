// Package apitest holds what Keel offers against the listings in the folder api, which are its promises.
package apitest

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/base/atomicfile"
)

// Check fails if the listing at path has a line that is not offered, or lacks one that is.
//
// With KEEL_API=add it records new lines, and only with KEEL_API=break does it drop any.
// Lines that start with one of unbuilt are of code that this build leaves out, and stay as they are.
func Check(t testing.TB, path string, offered []string, unbuilt ...string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if slices.ContainsFunc(unbuilt, func(prefix string) bool { return strings.HasPrefix(line, prefix) }) {
			offered = append(offered, line)
		}
	}
	offered = slices.Compact(slices.Sorted(slices.Values(offered)))
	gone, added := without(promised, offered), without(offered, promised)

	switch mode := os.Getenv("KEEL_API"); {
	case mode == "break" || mode == "add" && gone == "":
		if err := atomicfile.WriteBytes(path, []byte(strings.Join(offered, "\n")+"\n")); err != nil {
			t.Fatal(err)
		}
	case gone != "":
		t.Errorf("this breaks users. %s promises these, which are gone or changed:\n%s\nKeep them, and add what is new beside them. New or changed:\n%s", path, gone, added)
	case added != "":
		t.Errorf("these are new. If they are to be promised for ever, run tools/record-api.sh and commit %s:\n%s", path, added)
	}
}

// without returns the lines of one list that the other lacks.
func without(lines, other []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(other, line) }), "\n")
}

package draco

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var streams = flag.String("streams", "testdata", "a folder that testdata/generate.cc has filled")

var errOverBudget = errors.New("over budget")

func budget(bytes int64) func(count, bytesEach int) error {
	return func(count, bytesEach int) error {
		if bytes -= int64(count) * int64(bytesEach); bytes < 0 {
			return errOverBudget
		}
		return nil
	}
}

func read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(*streams, name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// summary is a mesh as reference.txt has it.
func summary(m *Mesh) string {
	hash := fnv.New64a()
	_ = binary.Write(hash, binary.LittleEndian, m.Indices)
	for _, a := range slices.SortedFunc(slices.Values(m.Attributes), func(a, b Attribute) int { return a.ID - b.ID }) {
		_, _ = hash.Write([]byte{byte(a.ID), byte(a.Type), byte(a.Components)})
		_ = binary.Write(hash, binary.LittleEndian, a.Normalized)
		_, _ = hash.Write(a.Data)
	}
	return fmt.Sprintf("%d %d %016x", len(m.Indices)/3, m.Vertices, hash.Sum64())
}

func TestEveryBitIsTheReferenceDecoders(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(string(read(t, "reference.txt"))), "\n")
	if files, _ := filepath.Glob(filepath.Join(*streams, "*.drc")); len(files) != len(lines) {
		t.Errorf("there are %d streams and %d results", len(files), len(lines))
	}
	for _, line := range lines {
		name, want, _ := strings.Cut(line, " ")
		if mesh, err := Decode(read(t, name), budget(1<<28)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := summary(mesh); got != want {
			t.Errorf("%s: triangles, vertices and hash are %s, want %s", name, got, want)
		}
	}
}

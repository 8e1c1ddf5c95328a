package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// overwrite has a process of its own run write over a file, which must stay as it was.
func overwrite(t *testing.T, write func(path string)) (folder string, outcome error) {
	const variable = "KEEL_TEST_OVERWRITE"
	if path := os.Getenv(variable); path != "" {
		write(path)
		t.SkipNow()
	}
	path := filepath.Join(t.TempDir(), "file")
	mustWrite(t, path, "whole")
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), variable+"="+path)
	outcome = child.Run()
	requireContents(t, path, "whole")
	return filepath.Dir(path), outcome
}

// A limit on the size of files fails a write partway, as a full disk does.
func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	folder, err := overwrite(t, func(path string) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 15, Max: 1 << 15}); err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{1<<15 + 1, 1 << 18} { // Within the buffer, and past it.
			if err := WriteBytes(path, make([]byte, size)); !errors.Is(err, syscall.EFBIG) {
				t.Fatal(err)
			}
		}
	})
	if err != nil {
		t.Errorf("the writer did not see the disk fill: %v", err)
	}
	requireOneEntry(t, folder)
}

func TestAKillLeavesTheOldFile(t *testing.T) {
	_, err := overwrite(t, func(path string) {
		t.Fatal(Write(path, func(w io.Writer) error {
			_, err := w.Write(make([]byte, 1<<18))
			return errors.Join(err, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}))
	})
	if err == nil || err.Error() != "signal: killed" {
		t.Errorf("the writer ended with %v", err)
	}
}

func TestAFileKeepsItsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, path, "private")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

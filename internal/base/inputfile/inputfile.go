// Package inputfile reads the files that a scene names. Its errors hold only the cause,
// to follow the name as the user wrote it. A nil fs.FS stands for the operating system's files.
package inputfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/base/limits"
)

var errOutsideFS = errors.New("it is outside the fs.FS; give a path from that file system's root, with no / or .. at its start")

// Open opens a file of any kind.
func Open(fsys fs.FS, path string) (fs.File, error) {
	if fsys == nil {
		file, err := os.Open(path)
		if err != nil {
			return nil, Missing(nil, path, err)
		}
		return file, nil
	}
	name, err := nameInFS(path)
	if err != nil {
		return nil, err
	}
	file, err := fsys.Open(name)
	return file, Missing(fsys, name, err)
}

func nameInFS(path string) (string, error) {
	if name := filepath.ToSlash(filepath.Clean(path)); fs.ValidPath(name) {
		return name, nil
	}
	return "", errOutsideFS
}

func stat(fsys fs.FS, path string) (fs.FileInfo, error) {
	if fsys == nil {
		return os.Stat(path)
	}
	name, err := nameInFS(path)
	if err != nil {
		return nil, err
	}
	return fs.Stat(fsys, name)
}

// CheckFS accepts only a regular file within the limit: a pipe or a device might never end.
func CheckFS(fsys fs.FS, path string) (fs.FileInfo, error) {
	info, err := stat(fsys, path)
	switch {
	case err != nil:
		return nil, Missing(fsys, path, err)
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limits.FileBytes:
		return nil, fmt.Errorf("%w; split it into several files", tooLarge(limits.FileBytes))
	}
	return info, nil
}

// Exists takes one look, and tries no other spelling.
func Exists(fsys fs.FS, path string) bool {
	_, err := stat(fsys, path)
	return err == nil
}

// Check is [CheckFS] for a file of the operating system's.
func Check(path string) error {
	_, err := CheckFS(nil, path)
	return err
}

// ReadFS returns the bytes of a file that passes [CheckFS].
func ReadFS(ctx context.Context, fsys fs.FS, path string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	info, err := CheckFS(fsys, path)
	if err != nil {
		return nil, err
	}
	file, err := Open(fsys, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if own, ok := file.(*os.File); ok && info.Size() > 4*pieceBytes {
		return readInPieces(ctx, own, info.Size())
	}
	return Slurp(file, Interruptible(ctx, file), limits.FileBytes)
}

const pieceBytes = 4 << 20

// readInPieces uses several cores, since one cannot fill new memory as fast as a disk's cache gives it.
func readInPieces(ctx context.Context, file *os.File, size int64) ([]byte, error) {
	data := make([]byte, size)
	var group errgroup.Group
	group.SetLimit(max(Workers(0)/2, 1))
	for at := int64(0); at < size; at += pieceBytes {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			_, err := file.ReadAt(data[at:min(at+pieceBytes, size)], at)
			return err
		})
	}
	if err := group.Wait(); errors.Is(err, io.EOF) {
		return nil, errors.New("it grew shorter while it was read")
	} else if err != nil {
		return nil, Cause(err)
	}
	return data, nil
}

// Slurp returns all that r reads from a file, which may be a pipe, unless that is over limit bytes.
func Slurp(file fs.File, r io.Reader, limit int64) ([]byte, error) {
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = max(info.Size(), 0)
	}
	if size > limit {
		return nil, tooLarge(limit)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead)) // With room to find the end.
	n, err := data.ReadFrom(io.LimitReader(r, limit+1))
	if n > limit {
		return nil, tooLarge(limit)
	}
	return data.Bytes(), Cause(err)
}

func tooLarge(limit int64) error { return fmt.Errorf("it is over %s", limits.Bytes(limit)) }

// Read is [ReadFS] for a small file of the operating system's.
func Read(path string) ([]byte, error) { return ReadFS(context.Background(), nil, path) }

// Interruptible returns a reader that fails once ctx is done, and looks at least every megabyte.
func Interruptible(ctx context.Context, r io.Reader) io.Reader { return interruptible{ctx, r} }

type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.r.Read(p[:min(len(p), 1<<20)])
}

// Workers returns how many goroutines a load may keep busy, given the number asked for or 0.
// Where there are cores to spare, two are left to the frame.
func Workers(asked int) int {
	cores := runtime.GOMAXPROCS(0)
	switch {
	case asked > 0:
		return asked
	case cores > 4:
		return cores - 2
	}
	return cores
}

// Cause takes the operation and the path off an error of the file system's.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Named puts a name before a cause. It leaves nil as it is.
func Named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

package gltf

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/keel/keel/internal/base/inputfile"
)

const lfsPointer = "a Git LFS pointer, not the data; fetch it with git lfs pull"

var (
	errOutside = errors.New("it is outside the model's folder; allow it with --allow-outside, or gltf.Options.AllowOutside")
	errNetwork = errors.New("it is not a local file, and Keel fetches nothing; put a copy beside the model and name that")

	remote = regexp.MustCompile(`^(//|/\?\?/|[A-Za-z][A-Za-z0-9+.-]+:/)`)
	drive  = regexp.MustCompile(`^[A-Za-z]:/`)

	unbroken = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// folder resolves the URIs of one model.
type folder struct {
	ctx          context.Context
	fsys         fs.FS
	path         string
	finder       inputfile.Finder
	allowOutside bool
	files        map[string][]byte // By real path, so that each is read once.
	bytesRead    int
	last         string      // The real path of the last that was asked for.
	later        *sync.Mutex // Held to read after the load.
}

func (o Options) folderOf(ctx context.Context, model string) folder {
	return folder{
		ctx: ctx, fsys: o.FS, path: filepath.Dir(model), finder: inputfile.Finder{FS: o.FS},
		allowOutside: o.AllowOutside, files: map[string][]byte{}, later: new(sync.Mutex),
	}
}

// list returns the model's path, and then those of the files that were read for it.
func (f *folder) list(model string) []string {
	return append([]string{model}, slices.Sorted(maps.Keys(f.files))...)
}

// read returns the bytes that a URI stands for.
func (f *folder) read(uri string) ([]byte, error) {
	f.last = ""
	if uri = strings.TrimSpace(unbroken.Replace(uri)); isData(uri) {
		return decodeData(uri)
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri
	}
	path, err := f.locate(name)
	if errors.Is(err, fs.ErrNotExist) && name != uri {
		// Some exporters do not escape, and a file's name may have a percent sign.
		if literal, literalErr := f.locate(uri); literalErr == nil {
			path, err = literal, nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) && strings.ContainsRune(name, utf8.RuneError) {
		return nil, fmt.Errorf("%w; the model does not give its name in UTF-8", err)
	} else if err != nil {
		return nil, err
	}
	if f.last = path; f.files[path] != nil {
		return f.files[path], nil
	}
	data, err := inputfile.ReadFS(f.ctx, f.fsys, path)
	if err != nil {
		return nil, err
	}
	if isLFSPointer(data) {
		return nil, errors.New("it is " + lfsPointer)
	}
	f.files[path] = data
	f.bytesRead += len(data)
	return data, nil
}

// locate returns the real path of a file that the model may read.
func (f *folder) locate(name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if path, ok := strings.CutPrefix(name, "file:///"); ok {
		if name = path; !drive.MatchString(path) {
			name = "/" + path
		}
	}
	if remote.MatchString(name) {
		return "", errNetwork
	}
	absolute := strings.HasPrefix(name, "/") || drive.MatchString(name)
	name = filepath.FromSlash(name)
	// This comes before any look at the disk, so the error does not tell what exists out there.
	if !f.allowOutside && (absolute || !filepath.IsLocal(name)) {
		return "", errOutside
	}
	if f.fsys != nil {
		if !absolute {
			name = f.finder.Find(f.path, name)
		}
		if !f.allowOutside {
			inside, err := filepath.Rel(f.path, name)
			if err := cmp.Or(err, staysInside(f.fsys, filepath.ToSlash(f.path), filepath.ToSlash(inside))); err != nil {
				return "", err
			}
		}
		_, err := inputfile.CheckFS(f.fsys, name)
		return filepath.ToSlash(name), err
	}
	root, err := realPath(f.path)
	if err != nil {
		return "", err
	}
	if absolute {
		name = f.finder.Find("", name)
	} else {
		name = f.finder.Find(root, name)
	}
	path, err := realPath(name)
	if err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(root, path); !f.allowOutside && (err != nil || !filepath.IsLocal(inside)) {
		return "", errOutside // By way of a symbolic link.
	}
	return path, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	return resolved, inputfile.Missing(nil, path, err)
}

func isLFSPointer(data []byte) bool {
	return bytes.HasPrefix(data, []byte("version https://git-lfs"))
}

func isData(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// decodeData reads a data: URI. Its media type is ignored, since content tells more.
func decodeData(uri string) ([]byte, error) {
	mediaType, payload, ok := strings.Cut(uri, ",")
	if !ok {
		return nil, errors.New("its data: URI has no comma")
	}
	payload, err := url.PathUnescape(payload)
	data := []byte(payload)
	if err == nil && strings.HasSuffix(strings.ToLower(mediaType), ";base64") {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	}
	if err != nil {
		return nil, fmt.Errorf("its data: URI is broken: %w", err)
	}
	return data, nil
}

// fileName returns the URI if it is one to show in a message, and else the empty string.
func fileName(uri string) string {
	if isData(uri) {
		return ""
	}
	return uri
}

// readLater lets go of the file that was last read, and returns a function that reads it again.
func (f *folder) readLater(uri string) func() ([]byte, error) {
	fsys, path, turn := f.fsys, f.last, f.later
	if path == "" {
		return func() ([]byte, error) { return decodeData(strings.TrimSpace(unbroken.Replace(uri))) }
	}
	f.files[path] = nil
	return func() ([]byte, error) {
		turn.Lock()
		defer turn.Unlock()
		return inputfile.ReadFS(context.Background(), fsys, path)
	}
}

package studio

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
)

const uploadBytes = 1 << 30

// serveUpload takes a panorama or a LUT that the user has picked. The browser may be on another machine, and
// tells no paths, so the file is copied to the stage's folder.
func (s *Studio) serveUpload(w http.ResponseWriter, r *http.Request) {
	field, name := r.PathValue("field"), safeName(r.URL.Query().Get("name"))
	extensions := map[string][]string{"panorama": panoramaExtensions, "lut": lutExtensions}[field]
	if !slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
		reply(w, nil, fmt.Errorf("%s is not among the files that can be picked here: %s", name, strings.Join(extensions, ", ")))
		return
	}
	if r.ContentLength > uploadBytes {
		reply(w, nil, &http.MaxBytesError{Limit: uploadBytes})
		return
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, uploadBytes))
	var o outcome
	if err == nil {
		o = s.run(func() (string, error) { return "", s.useFile(field, name, data) })
	}
	reply(w, o, err)
}

var unsafeInNames = regexp.MustCompile(`^.*[/\\]|^\.+|[^\pL\pN ._()+-]`)

// safeName returns the last part of a path, with nothing that a file system gives a meaning.
func safeName(name string) string {
	const longest = 120
	runes := []rune(strings.TrimLeft(unsafeInNames.ReplaceAllString(name, ""), ". "))
	return string(runes[max(len(runes)-longest, 0):])
}

func (s *Studio) useFile(field, name string, data []byte) error {
	path, isNew, err := store(filepath.Dir(s.document.file.Path), name, data)
	if err != nil {
		return err
	}
	err = s.edit(name, "", func(values table) error {
		if field == "lut" {
			values["lut"] = filepath.Base(path)
		} else {
			s.setEnvironment(values, "panorama", filepath.Base(path))
		}
		return nil
	})
	if err == nil {
		s.watchFiles()
	} else if isNew {
		_ = os.Remove(path) // The error to report is why it did not load.
	}
	return err
}

// store finds a file of those contents in a folder, or else writes one under a name that no other has.
func store(folder, name string, data []byte) (path string, isNew bool, err error) {
	extension := filepath.Ext(name)
	for n := 1; ; n++ {
		if path = filepath.Join(folder, name); n > 1 {
			path = fmt.Sprint(strings.TrimSuffix(path, extension), "-", n, extension)
		}
		info, err := os.Lstat(path)
		if err != nil {
			return path, true, atomicfile.WriteBytes(path, data)
		}
		if info.Size() == int64(len(data)) {
			if there, _ := inputfile.Read(path); bytes.Equal(there, data) {
				return path, false, nil
			}
		}
	}
}

package gltf

import (
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"net/url"
	"path/filepath"

	"github.com/keel/keel/asset/internal/clusterfile"
	"github.com/keel/keel/asset/internal/texture"
	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/scene"
)

// readCooked finds the compressed copy that an image's extras name, if any.
func (l *loader) readCooked(m *image.NRGBA, source []byte, size image.Point, extras json.RawMessage, name string) error {
	var known struct {
		CookedTexture string `json:"cookedTexture"`
	}
	if _ = unmarshal(extras, &known); known.CookedTexture == "" { // Extras need not be an object.
		return nil
	}
	cookedName := oneLine(known.CookedTexture)
	file, err := l.folder.read(known.CookedTexture)
	if errors.Is(err, fs.ErrNotExist) {
		l.warn("%s: %s is missing, so the image is drawn uncompressed", name, cookedName)
		return nil
	} else if err != nil {
		return located(cookedName, err)
	}
	checksum := texture.Checksum(source)
	compressed, err := texture.Decode(cookedName, file, checksum, size)
	if compressed != nil {
		if compressed.Image, l.compressed[m] = m, compressed; l.sources[m] != nil {
			l.deferCooked(compressed, known.CookedTexture, checksum, size)
		}
	} else if err == nil {
		l.warn("%s: it has changed since %s was cooked, so it is drawn uncompressed", name, cookedName)
	}
	return err
}

// readClusters gives the meshes the levels of detail that were cooked for the model, if any lie beside it.
func (l *loader) readClusters() error {
	name := l.scene.Name + clusterfile.Suffix
	if !inputfile.Exists(l.folder.fsys, filepath.Join(l.folder.path, name)) {
		return nil
	}
	file, err := l.folder.read(url.PathEscape(name))
	if err != nil {
		return located(oneLine(name), err)
	}
	library, err := clusterfile.Decode(oneLine(name), file)
	if errors.Is(err, stream.ErrVersion) {
		l.warn("its levels of detail are built anew: %v", err)
		return nil
	}
	for _, m := range l.meshes {
		m.Clusters = (*scene.Clusters)(library)
		for _, v := range m.variants {
			v.Mesh.Clusters = m.Clusters
		}
	}
	return err
}

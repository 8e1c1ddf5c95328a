package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/keel/keel/asset/internal/imagefile"
	"github.com/keel/keel/asset/internal/ktx2"
	"github.com/keel/keel/internal/base/limits"
)

// maxTexelsPerByte is as dense as a PNG can be: one bit a texel, at deflate's best of 1032 to 1.
const maxTexelsPerByte = 8 * 1032

// imageSource is where an image's bytes are. Images with the same source are one image.
type imageSource struct {
	uri  string
	view ref
}

// image returns an image that a job will fill. All headers are checked before any job runs.
func (l *loader) image(r ref) (*image.NRGBA, error) {
	entry, err := find(l.doc.Images, r, "image")
	if err != nil {
		return nil, err
	}
	source := imageSource{entry.URI, entry.BufferView}
	if known, ok := l.images[source]; ok {
		return known, nil
	}
	name := label("image", r.index, cmp.Or(fileName(entry.URI), entry.Name))
	data, err := l.imageBytes(source)
	if err != nil {
		return nil, located(name, err)
	}
	if ktx2.Is(data) {
		l.images[source], err = l.ktx2Image(data, name)
		return l.images[source], located(name, err)
	}
	size, err := imagefile.Size(data)
	if err != nil {
		return nil, located(name, err)
	}
	deferred, err := l.countTexels(size, len(data))
	if err != nil {
		return nil, located(name, err)
	}
	result := new(image.NRGBA)
	if l.images[source] = result; deferred {
		l.deferImage(result, size, data, name)
	} else {
		l.jobs = append(l.jobs, job{size.X * size.Y, func() error { return located(name, imagefile.Decode(l.ctx, result, data)) }})
	}
	if err := l.readCooked(result, data, size, entry.Extras, name); err != nil {
		return nil, located(name, err)
	}
	return result, nil
}

func (l *loader) imageBytes(source imageSource) ([]byte, error) {
	switch {
	case source.view.set:
		data, _, err := l.view(source.view)
		return data, err
	case source.uri != "":
		return l.folder.read(source.uri)
	}
	return nil, errors.New("it has neither a URI nor a buffer view")
}

// countTexels counts an image's claimed size against the model's limits, and reports whether its decoding is deferred.
func (l *loader) countTexels(size image.Point, fileBytes int) (deferred bool, err error) {
	texels, sum, limit := size.X*size.Y, &l.texels, int64(limits.ModelImageBytes)
	if deferred = l.defers(size); deferred {
		sum, limit = &l.deferredTexels, limits.DeferredImageBytes
	}
	if *sum += int64(texels); 4**sum > limit {
		return false, fmt.Errorf("with it, the model's images pass %s; make them smaller", limits.Bytes(limit))
	}
	// A flat WebP or KTX2 can honestly be denser than any PNG, so the budget has the last word.
	if texels/maxTexelsPerByte > fileBytes && l.budget.spend(texels, 4) != nil {
		return false, fmt.Errorf("it claims %d×%d texels in only %d bytes", size.X, size.Y, fileBytes)
	}
	return deferred, nil
}

// Package clusterfile is the file that holds a model's cooked levels of detail.
package clusterfile

import (
	"fmt"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/data/meshlet"
)

// Suffix follows the whole name of the model, beside which the file lies.
const Suffix = ".clusters"

// Format is that of the file.
var Format = stream.Format{Kind: "clusters", Version: meshlet.Version}

// Decode starts an error with name.
func Decode(name string, file []byte) (*meshlet.Library, error) {
	payload, err := Format.Decode(name, file)
	if err != nil {
		return nil, err
	}
	l, err := meshlet.DecodeLibrary(payload)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; cook it again", name, err)
	}
	return l, nil
}

package gltf

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
)

const (
	glbHeaderSize   = 12
	chunkHeaderSize = 8
	byteOrderMark   = "\ufeff"

	errVersion1 = fileError("is glTF 1.0, which Keel does not read; export it as glTF 2.0")
)

// unpack returns a file's JSON and, for a .glb, its binary chunk.
func unpack(data []byte) (text, bin []byte, err error) {
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil, nil
	}
	if len(data) < glbHeaderSize {
		return nil, nil, fileError("is cut off inside its GLB header")
	}
	switch version := binary.LittleEndian.Uint32(data[4:]); version {
	case 1:
		return nil, nil, errVersion1
	case 2:
	default:
		return nil, nil, fileError(fmt.Sprintf("is GLB version %d, which Keel does not read; export it as glTF 2.0", version))
	}
	length := int64(binary.LittleEndian.Uint32(data[8:]))
	if length > int64(len(data)) {
		return nil, nil, fileError(fmt.Sprintf("is cut off: it has %d of its %d bytes", len(data), length))
	}
	for rest := data[glbHeaderSize:max(length, glbHeaderSize)]; len(rest) >= chunkHeaderSize; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:8])
		if rest = rest[chunkHeaderSize:]; size > int64(len(rest)) {
			return nil, nil, fmt.Errorf("chunk %q: its %d bytes run past the end of the file", strings.TrimRight(kind, "\x00"), size)
		}
		switch {
		case kind == "JSON" && text == nil:
			text = rest[:size]
		case kind == "BIN\x00" && bin == nil:
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, fileError("has no JSON chunk")
	}
	// Padding should be spaces, but some exporters write zeros.
	return bytes.TrimRight(text, "\x00"), bin, nil
}

// parse reads the JSON of a model that Keel can draw.
func parse(text []byte) (*document, error) {
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	if err := cmp.Or(sniff(text), checkLists(text)); err != nil {
		return nil, err
	}
	doc := new(document)
	err := unmarshal(text, doc)
	if err == nil {
		return doc, doc.check()
	}
	// Another version, or an extension, may be why the rest does not fit.
	var head header
	if unmarshal(text, &head) == nil {
		if err := head.check(); err != nil {
			return nil, err
		}
	}
	return nil, explainJSON(err, text)
}

// sniff names the usual things that are mistaken for glTF.
func sniff(text []byte) error {
	switch start := string(text[:min(len(text), 2)]); {
	case len(bytes.TrimSpace(text)) == 0:
		return fileError("is empty")
	case start == "\xff\xfe" || start == "\xfe\xff" || start == "{\x00" || start == "\x00{":
		return fileError("is UTF-16 text; save it as UTF-8")
	case isLFSPointer(text):
		return fileError("is " + lfsPointer)
	case bytes.TrimSpace(text)[0] != '{':
		return fileError("is not glTF: it starts with neither JSON nor a GLB header")
	}
	return nil
}

// header is the part of a document that says whether the rest can be understood.
type header struct {
	Asset struct {
		Version    any `json:"version"` // Strings, but numbers in some old files.
		MinVersion any `json:"minVersion"`
		Generator  any `json:"generator"`
	} `json:"asset"`
	ExtensionsRequired []string `json:"extensionsRequired"`
}

func (h *header) check() error {
	if h.Asset.Version == nil {
		return fileError("is not glTF 2.0: it has no asset.version")
	}
	version := fmt.Sprint(h.Asset.Version)
	major, _, _ := strings.Cut(version, ".")
	if least, ok := h.Asset.MinVersion.(string); ok && least == "2.0" {
		major = "2"
	} else if ok && major == "2" && least > "2.0" {
		version, major = least, ""
	}
	switch major {
	case "1":
		return errVersion1
	case "2":
		return checkRequired(h.ExtensionsRequired)
	}
	return fileError(fmt.Sprintf("is glTF %s, which Keel does not read; export it as glTF 2.0", oneLine(version)))
}

package main

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/spirvreflect"
)

// shader is a compiled source, with its names.
type shader struct {
	*spirvreflect.Module
	file   string
	shared bool
}

func newShader(source string, code []byte) (shader, error) {
	m, err := spirvreflect.Parse(string(code))
	if err != nil {
		return shader{}, fmt.Errorf("%s: %w", source, err)
	}
	return shader{m, filepath.Base(source), filepath.Dir(source) == sharedGLSL}, nil
}

var spellings = map[string]string{"comp": "", "ssao": "SSAO", "ssr": "SSR", "taa": "TAA", "ui": "UI", "gbuffer": "GBuffer"}

// exported turns bloom_down.comp into BloomDown, ui.frag into UIFrag, and ONLY_MODEL into OnlyModel.
func exported(name string) (joined string) {
	for _, word := range strings.FieldsFunc(strings.ToLower(words(name, "_")), func(r rune) bool { return r == '_' || r == '.' }) {
		spelling, ok := spellings[word]
		if !ok {
			spelling = strings.ToUpper(word[:1]) + word[1:]
		}
		joined += spelling
	}
	return joined
}

// goName is what the shader's declarations in Go start with.
func (s *shader) goName() string {
	if s.shared {
		return exported(s.file)
	}
	first, rest, _ := strings.Cut(strings.Replace(s.file, ".", "_", 1), "_")
	return first + exported(rest)
}

// withoutDebugging drops the source and the names, so that a changed comment changes no binary.
func withoutDebugging(code []byte) []byte {
	const headerBytes = 20
	// OpSourceContinued to OpLine, OpNoLine and OpModuleProcessed.
	debugging := []uint16{2, 3, 4, 5, 6, 7, 8, 317, 330}
	kept := slices.Clone(code[:headerBytes])
	for rest := code[headerBytes:]; len(rest) > 0; {
		op, bytes := binary.LittleEndian.Uint16(rest), 4*int(binary.LittleEndian.Uint16(rest[2:]))
		if !slices.Contains(debugging, op) {
			kept = append(kept, rest[:bytes]...)
		}
		rest = rest[bytes:]
	}
	return kept
}

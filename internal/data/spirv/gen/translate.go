package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

// glslType is a type as GLSL's std430 rules lay it out.
type glslType struct {
	name, array string
	size, align int
}

// translator turns Go declarations into GLSL. Go packs these types without gaps, so the two
// agree exactly when GLSL needs no padding.
type translator struct {
	strings.Builder
	types     map[string]glslType
	constants map[string]string
}

func translate(paths ...string) (string, error) {
	t := translator{constants: map[string]string{}, types: map[string]glslType{
		"float32": {"float", "", 4, 4}, "uint32": {"uint", "", 4, 4}, "int32": {"int", "", 4, 4},
		"mgl32.Vec2": {"vec2", "", 8, 8}, "mgl32.Vec3": {"vec3", "", 12, 16}, "mgl32.Vec4": {"vec4", "", 16, 16},
		"[2]int32": {"ivec2", "", 8, 8}, "[2]uint32": {"uvec2", "", 8, 8}, "[4]int32": {"ivec4", "", 16, 16},
		"mgl32.Mat4": {"mat4", "", 64, 16}, "[3]mgl32.Vec4": {"mat3x4", "", 48, 16},
	}}
	t.WriteString("// Code generated from internal/data/spirv; DO NOT EDIT.\n#ifndef LAYOUT_GLSL\n#define LAYOUT_GLSL\n")
	for _, path := range paths {
		if err := t.file(path); err != nil {
			return "", err
		}
	}
	return t.String() + "\n#endif\n", nil
}

func (t *translator) file(path string) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	for _, declaration := range file.Decls {
		d, ok := declaration.(*ast.GenDecl)
		if !ok || d.Tok == token.IMPORT {
			continue
		}
		t.WriteString("\n")
		for _, line := range d.Doc.List {
			t.WriteString(line.Text + "\n")
		}
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				name, value := spec.Names[0].Name, types.ExprString(spec.Values[0])
				t.constants[name] = value
				fmt.Fprintf(t, "const int %s = %s;%s\n", strings.ToUpper(words(name, "_")), value, comment(spec.Comment))
			case *ast.TypeSpec:
				if err := t.structure(spec.Name.Name, spec.Type.(*ast.StructType)); err != nil {
					return fmt.Errorf("%s: %s: %w", path, spec.Name.Name, err)
				}
			}
		}
	}
	return nil
}

func (t *translator) structure(name string, s *ast.StructType) error {
	whole := glslType{name: name}
	fmt.Fprintf(t, "struct %s {\n", name)
	for _, field := range s.Fields.List {
		kind, ok := t.lookup(field.Type)
		if !ok {
			return fmt.Errorf("GLSL has no %s", types.ExprString(field.Type))
		}
		var names []string
		for _, id := range field.Names {
			if whole.size%kind.align != 0 {
				return fmt.Errorf("%s is at byte %d, and GLSL aligns it to %d", id.Name, whole.size, kind.align)
			}
			names = append(names, memberName(id.Name, whole.size)+kind.array)
			whole.size, whole.align = whole.size+kind.size, max(whole.align, kind.align)
		}
		fmt.Fprintf(t, "    %s %s;%s\n", kind.name, strings.Join(names, ", "), comment(field.Comment))
	}
	if whole.size%whole.align != 0 {
		return fmt.Errorf("it has %d bytes, and GLSL pads it to a multiple of %d", whole.size, whole.align)
	}
	t.WriteString("};\n")
	t.types[name] = whole
	return nil
}

func (t *translator) lookup(expression ast.Expr) (glslType, bool) {
	kind, ok := t.types[types.ExprString(expression)]
	if array, isArray := expression.(*ast.ArrayType); isArray && !ok {
		length := types.ExprString(array.Len)
		n, err := strconv.Atoi(cmp.Or(t.constants[length], length))
		if kind, ok = t.lookup(array.Elt); !ok || err != nil || kind.size%kind.align != 0 {
			return kind, false
		}
		kind.array, kind.size = fmt.Sprintf("[%d]", n), n*kind.size
	}
	return kind, ok
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)

func words(name, separator string) string {
	return wordStart.ReplaceAllString(name, "${1}${3}"+separator+"${2}${4}")
}

// memberName turns AORadius into aoRadius.
func memberName(name string, offset int) string {
	if name == "_" {
		return fmt.Sprint("unused", offset)
	}
	first, _, _ := strings.Cut(words(name, " "), " ")
	return strings.ToLower(first) + name[len(first):]
}

func comment(c *ast.CommentGroup) string {
	if c == nil {
		return ""
	}
	return " " + c.List[0].Text
}

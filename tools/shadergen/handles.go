package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strings"
)

// handle is a field of a struct that stands for a binding, by a tag such as `glsl:"sceneDepth"`.
type handle struct{ qualifier, structure, field string }

// handles are known by the names of their bindings.
type handles map[string]handle

// add finds those in a folder, which generated code reaches through a qualifier.
func (h handles) add(folder, qualifier string) error {
	for _, path := range glob(folder + "/*.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				h.addFields(spec, qualifier)
			}
		}
	}
	return nil
}

func (h handles) addFields(spec *ast.TypeSpec, qualifier string) {
	for node := range ast.Preorder(spec.Type) {
		if field, ok := node.(*ast.Field); ok && field.Tag != nil {
			for name := range strings.FieldsSeq(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("glsl")) {
				h[name] = handle{qualifier, spec.Name.Name, field.Names[0].Name}
			}
		}
	}
}

package apitest

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Command lists a command, those under it, and their flags with each one's type.
func Command(c *cobra.Command) []string {
	lines := []string{c.CommandPath()}
	c.Flags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", c.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", c.CommandPath(), f.Shorthand, f.Name))
		}
	})
	for _, sub := range c.Commands() {
		lines = append(lines, Command(sub)...)
	}
	return lines
}

// JSON lists the path and kind of each value that T is encoded as.
func JSON[T any](file string) []string { return jsonValues(file+" ", reflect.TypeFor[T]()) }

func jsonValues(path string, t reflect.Type) (lines []string) {
	switch kind := t.Kind(); {
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " string"}
	case kind == reflect.Bool:
		return []string{path + " boolean"}
	case kind == reflect.Pointer:
		return jsonValues(path, t.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return jsonValues(path+"[]", t.Elem())
	case kind == reflect.Map:
		return jsonValues(path+".*", t.Elem())
	case kind != reflect.Struct:
		return []string{path + " number"}
	}
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case f.Anonymous && name == "":
			lines = append(lines, jsonValues(path, f.Type)...)
		case f.IsExported() && name != "-":
			lines = append(lines, jsonValues(path+"."+cmp.Or(name, f.Name), f.Type)...)
		}
	}
	return lines
}

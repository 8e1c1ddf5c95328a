package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type generator struct {
	*registry
	used map[string]bool
	err  error
}

var scalars = map[string]string{
	"char": "byte", "uint8_t": "uint8", "uint32_t": "uint32", "int32_t": "int32", "uint64_t": "uint64",
	"float": "float32", "size_t": "uintptr", "VkBool32": "Bool", "VkDeviceSize": "uint64", "VkDeviceAddress": "uint64",
	"VkSampleMask": "uint32", "VkFlags": "uint32", "VkFlags64": "uint64",
}

// unions have no Go form, so each is written as its largest member.
var unions = map[string]string{
	"VkClearValue": "[4]float32", "VkClearColorValue": "[4]float32", "VkPipelineExecutableStatisticValueKHR": "[1]uint64",
	"VkDeviceOrHostAddressKHR": "[1]uint64", "VkDeviceOrHostAddressConstKHR": "[1]uint64", "VkAccelerationStructureGeometryDataKHR": "[8]uint64",
}

var arrayLength = regexp.MustCompile(`\[(\d*)\]`)

// use returns the Go name of a C type, and has it and all that it mentions generated.
func (g *generator) use(name string) string {
	name = strings.Replace(name, "FlagBits", "Flags", 1) // One Go type serves a mask and its bits.
	if scalar, ok := scalars[name]; ok {
		return scalar
	}
	if strings.HasPrefix(name, "PFN_") {
		return "unsafe.Pointer"
	}
	t, ok := g.registry.types[name]
	if !ok {
		g.err = fmt.Errorf("no type %s", name)
	}
	if !g.used[name] {
		g.used[name] = true
		for _, m := range t.Members {
			g.goType(m)
		}
	}
	return strings.TrimPrefix(name, "Vk")
}

func (g *generator) goType(d declaration) string {
	stars := strings.Count(d.Syntax, "*")
	if d.Type == "void" {
		return strings.Repeat("*", stars-1) + "unsafe.Pointer"
	}
	var array string
	for _, match := range arrayLength.FindAllStringSubmatch(d.Syntax, -1) {
		array += "[" + cmp.Or(match[1], g.constant(d.Length)) + "]"
	}
	return array + strings.Repeat("*", stars) + g.use(d.Type)
}

func (g *generator) types() string {
	var out strings.Builder
	out.WriteString("import \"unsafe\"\n\n")
	for _, name := range slices.Sorted(maps.Keys(g.used)) {
		t, goName := g.registry.types[name], g.use(name)
		switch t.Category {
		case "handle":
			fmt.Fprintf(&out, "type %s uint64\n\n", goName)
		case "union":
			fmt.Fprintf(&out, "type %s %s\n\n", goName, unions[name])
		case "enum":
			writeEnum(&out, goName, "int32", g.enums[name])
		case "bitmask":
			writeEnum(&out, goName, scalars[t.Base], g.enums[cmp.Or(t.Requires, t.BitValues)])
		case "struct":
			g.writeStruct(&out, goName, t.Members)
		}
	}
	out.WriteString("var resultNames = map[Result]string{\n")
	for _, e := range g.enums["VkResult"].Values {
		if e.Value != "" {
			fmt.Fprintf(&out, "%s: %q,\n", constantName(e.Name), e.Name)
		}
	}
	return out.String() + "}\n"
}

func (g *generator) writeStruct(out *strings.Builder, name string, members []declaration) {
	fmt.Fprintf(out, "type %s struct {\n", name)
	for _, m := range members {
		fmt.Fprintf(out, "%s %s\n", capitalized(m.Name), g.goType(m))
	}
	out.WriteString("}\n\n")
	if tag := members[0].Values; tag != "" {
		fmt.Fprintf(out, "func (%s) structureType() StructureType { return %s }\n\n", name, constantName(tag))
	}
}

func writeEnum(out *strings.Builder, name, base string, group *enumsNode) {
	fmt.Fprintf(out, "type %s %s\n\n", name, base)
	if group == nil {
		return
	}
	out.WriteString("const (\n")
	for _, e := range group.Values {
		if e.Bit != "" {
			e.Value = "1 << " + e.Bit
		}
		if e.Value != "" { // An alias has none.
			fmt.Fprintf(out, "%s %s = %s\n", constantName(e.Name), name, e.Value)
		}
	}
	out.WriteString(")\n\n")
}

// structList gives the layout test every struct and union.
func (g *generator) structList() string {
	out := "var allStructs = []any{\n"
	for _, name := range slices.Sorted(maps.Keys(g.used)) {
		if len(g.registry.types[name].Members) > 0 {
			out += g.use(name) + "{},\n"
		}
	}
	return out + "}\n"
}

// constantName turns VK_FORMAT_R8_UNORM into FormatR8Unorm.
func constantName(c string) string {
	var name string
	for _, word := range strings.Split(c, "_")[1:] {
		if !strings.ContainsAny(word[:min(len(word), 2)], "0123456789") && word != "KHR" && word != "EXT" {
			word = capitalized(strings.ToLower(word))
		}
		name += word
	}
	return name
}

func capitalized(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

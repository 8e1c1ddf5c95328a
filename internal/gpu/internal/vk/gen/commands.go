package main

import (
	"fmt"
	"strings"
)

// commands writes, for each command, a C trampoline and the Go method that calls it.
func (g *generator) commands() string {
	var c, fields, methods strings.Builder
	loads := map[string]string{}
	for _, name := range commands {
		command, ok := g.registry.commands["vk"+name]
		if !ok {
			g.err = fmt.Errorf("no command vk%s", name)
			continue
		}
		fmt.Fprintf(&fields, "p%s unsafe.Pointer\n", name)
		loads[level(name, command)] += fmt.Sprintf("t.p%s = find(%q)\n", name, "vk"+name)
		g.writeCommand(&c, &methods, name, command)
	}
	out := "/*\n#include <stdint.h>\n\n" + c.String() + "*/\nimport \"C\"\n\nimport \"unsafe\"\n\n"
	out += "// Table holds the addresses of the commands, for one instance and one device.\n"
	out += "type Table struct {\n" + fields.String() + "pGetInstanceProcAddr unsafe.Pointer\n}\n\n"
	for _, level := range []string{"Global", "Instance", "Device"} {
		out += fmt.Sprintf("func (t *Table) find%s(find func(string) unsafe.Pointer) {\n%s}\n\n", level, loads[level])
	}
	return out + methods.String()
}

// level says which object a command's address must be asked of.
func level(name string, command commandNode) string {
	switch first := command.Params[0].Type; {
	case first == "VkInstance" || first == "VkPhysicalDevice" || strings.Contains(name, "DebugUtils"):
		return "Instance"
	case first == "VkDevice" || first == "VkQueue" || first == "VkCommandBuffer":
		return "Device"
	}
	return "Global"
}

func (g *generator) writeCommand(c, methods *strings.Builder, name string, command commandNode) {
	cParams, goArgs := []string{"void *f"}, []string{"t.p" + name}
	var cTypes, cArgs, goParams []string
	for _, p := range command.Params {
		if p.Type == "VkAllocationCallbacks" {
			cTypes, cArgs = append(cTypes, "void *"), append(cArgs, "0")
			continue
		}
		cType, conversion := "void *", "unsafe.Pointer"
		if !strings.Contains(p.Syntax, "*") {
			cType = g.cScalar(p.Type)
			conversion = "C." + cType
		}
		cTypes, cArgs = append(cTypes, cType), append(cArgs, p.Name)
		cParams = append(cParams, cType+" "+p.Name)
		goParams = append(goParams, p.Name+" "+g.goType(p))
		goArgs = append(goArgs, conversion+"("+p.Name+")")
	}
	join := func(list []string) string { return strings.Join(list, ", ") }
	cResult, cReturn, goResult := "void", "", ""
	call := fmt.Sprintf("C.keel%s(%s)", name, join(goArgs))
	if command.Proto.Type == "VkDeviceAddress" {
		cResult, cReturn, goResult, call = "uint64_t", "return ", "uint64", "return uint64("+call+")"
	} else if command.Proto.Type != "void" {
		cResult, cReturn, goResult = "int32_t", "return ", g.use(command.Proto.Type)
		call = fmt.Sprintf("if r := injected(%q); r != Success {\nreturn r\n}\nreturn Result(%s)", name, call)
	}
	fmt.Fprintf(c, "static %s keel%s(%s) { %s((%s (*)(%s))f)(%s); }\n",
		cResult, name, join(cParams), cReturn, cResult, join(cTypes), join(cArgs))
	fmt.Fprintf(methods, "func (t *Table) %s(%s) %s {\n%s\n}\n\n", name, join(goParams), goResult, call)
}

// cScalar returns the C type in which a value is passed. Handles are 64 bits wide on every
// platform that Keel builds for.
func (g *generator) cScalar(name string) string {
	t := g.registry.types[name]
	switch base := scalars[name] + scalars[t.Base]; {
	case t.Category == "handle" || strings.HasPrefix(base, "uint64") || base == "uintptr":
		return "uint64_t"
	case t.Category == "enum" || base == "int32":
		return "int32_t"
	case base == "float32":
		return "float"
	}
	return "uint32_t"
}

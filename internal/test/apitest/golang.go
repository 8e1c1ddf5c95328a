package apitest

import (
	"fmt"
	"go/constant"
	"go/types"
	"strings"
)

// Package lists each exported name of a package, and each field and method of its types.
//
// A line holds all that a user can depend on, and no name of a parameter. An interface is one
// line, so that a method added to it is a change.
func Package(name string, pkg *types.Package) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, name+": "+fmt.Sprintf(format, args...)) }
	show := func(t types.Type) string {
		return types.TypeString(unnamed(t), func(other *types.Package) string {
			if other == pkg {
				return ""
			}
			return other.Name()
		})
	}
	signature := func(f *types.Func) string { return strings.TrimPrefix(show(f.Type()), "func") }

	for _, id := range pkg.Scope().Names() {
		o := pkg.Scope().Lookup(id)
		if !o.Exported() {
			continue
		}
		switch o := o.(type) {
		case *types.Const:
			value := o.Val().ExactString()
			if o.Val().Kind() == constant.Float {
				value = o.Val().String()
			}
			add("const %s %s = %s", id, show(o.Type()), value)
		case *types.Var:
			add("var %s %s", id, show(o.Type()))
		case *types.Func:
			add("func %s%s%s", id, typeParameters(o.Signature().TypeParams(), show), signature(o))
		case *types.TypeName:
			named, ok := o.Type().(*types.Named)
			if !ok {
				add("type %s = %s", id, show(types.Unalias(o.Type())))
				continue
			}
			declared := id + typeParameters(named.TypeParams(), show)
			if s, ok := named.Underlying().(*types.Struct); ok {
				add("type %s struct", declared)
				lines = append(lines, fields(name+": type "+id, s, show)...)
			} else {
				add("type %s %s", declared, show(named.Underlying()))
			}
			for m := range types.NewMethodSet(types.NewPointer(named)).Methods() {
				if f := m.Obj().(*types.Func); f.Exported() {
					receiver := "*" + id
					if types.NewMethodSet(named).Lookup(pkg, f.Name()) != nil {
						receiver = id
					}
					add("type %s, method (%s) %s%s", id, receiver, f.Name(), signature(f))
				}
			}
		}
	}
	return lines
}

// fields also says whether a struct that users fill in, or an ID, can be compared with ==.
func fields(prefix string, s *types.Struct, show func(types.Type) string) (lines []string) {
	for f := range s.Fields() {
		switch {
		case f.Exported() && f.Embedded():
			lines = append(lines, prefix+", embedded "+show(f.Type()))
		case f.Exported():
			lines = append(lines, prefix+", field "+f.Name()+" "+show(f.Type()))
		}
	}
	if types.Comparable(s) && (len(lines) > 0 || strings.HasSuffix(prefix, "ID")) {
		lines = append(lines, prefix+", comparable")
	}
	return lines
}

func typeParameters(list *types.TypeParamList, show func(types.Type) string) string {
	var each []string
	for p := range list.TypeParams() {
		each = append(each, p.Obj().Name()+" "+show(p.Constraint()))
	}
	if each == nil {
		return ""
	}
	return "[" + strings.Join(each, ", ") + "]"
}

// unnamed drops the names of a function's parameters, and of those of an interface's methods.
func unnamed(t types.Type) types.Type {
	tuple := func(named *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range named.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	switch t := t.(type) {
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(0, m.Pkg(), m.Name(), unnamed(m.Type()).(*types.Signature)))
		}
		if t.IsMethodSet() && methods != nil {
			return types.NewInterfaceType(methods, nil).Complete()
		}
	}
	return t
}

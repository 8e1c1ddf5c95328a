package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"slices"
	"strconv"
)

// registry is vk.xml, indexed by C name.
type registry struct {
	types    map[string]typeNode
	commands map[string]commandNode
	enums    map[string]*enumsNode
}

type typeNode struct {
	Category  string        `xml:"category,attr"`
	API       string        `xml:"api,attr"`
	AttrName  string        `xml:"name,attr"`
	Requires  string        `xml:"requires,attr"`
	BitValues string        `xml:"bitvalues,attr"`
	Name      string        `xml:"name"`
	Base      string        `xml:"type"`
	Members   []declaration `xml:"member"`
}

// declaration is a struct's member, a parameter, or a command's prototype.
type declaration struct {
	API    string `xml:"api,attr"`
	Values string `xml:"values,attr"`
	Type   string `xml:"type"`
	Name   string `xml:"name"`
	Length string `xml:"enum"`      // An array's length, where it is a named constant.
	Syntax string `xml:",chardata"` // The stars and brackets.
}

type commandNode struct {
	API    string        `xml:"api,attr"`
	Proto  declaration   `xml:"proto"`
	Params []declaration `xml:"param"`
}

type enumsNode struct {
	Name   string     `xml:"name,attr"`
	Values []enumNode `xml:"enum"`
}

type enumNode struct {
	Name      string `xml:"name,attr"`
	Value     string `xml:"value,attr"`
	Bit       string `xml:"bitpos,attr"`
	Extends   string `xml:"extends,attr"`
	Extension int    `xml:"extnumber,attr"`
	Offset    *int   `xml:"offset,attr"`
	Sign      string `xml:"dir,attr"`
}

type featureNode struct {
	Name   string     `xml:"name,attr"`
	Number string     `xml:"number,attr"`
	Enums  []enumNode `xml:"require>enum"`
}

const safetyCritical = "vulkansc" // A variant of the API that later registries describe too.

func readRegistry(path string) (*registry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Types      []typeNode    `xml:"types>type"`
		Enums      []*enumsNode  `xml:"enums"`
		Commands   []commandNode `xml:"commands>command"`
		Versions   []featureNode `xml:"feature"`
		Extensions []featureNode `xml:"extensions>extension"`
	}
	if err := xml.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	foreign := func(d declaration) bool { return d.API == safetyCritical }
	r := &registry{map[string]typeNode{}, map[string]commandNode{}, map[string]*enumsNode{}}
	for _, t := range file.Types {
		if t.API != safetyCritical {
			t.Members = slices.DeleteFunc(t.Members, foreign)
			r.types[cmp.Or(t.AttrName, t.Name)] = t
		}
	}
	for _, c := range file.Commands {
		if c.API != safetyCritical {
			c.Params = slices.DeleteFunc(c.Params, foreign)
			r.commands[c.Proto.Name] = c
		}
	}
	for _, e := range file.Enums {
		r.enums[e.Name] = e
	}
	for _, f := range slices.Concat(file.Versions, file.Extensions) {
		if slices.Contains(features, f.Name) {
			r.extend(f)
		}
	}
	return r, nil
}

// extend adds the values that a version or an extension brings to existing enums.
func (r *registry) extend(f featureNode) {
	number, _ := strconv.Atoi(f.Number) // A core version has none, and its values carry their own.
	for _, e := range f.Enums {
		if e.Offset != nil {
			e.Value = e.Sign + strconv.Itoa(1e9+1000*(cmp.Or(e.Extension, number)-1)+*e.Offset)
		}
		group := r.enums[e.Extends]
		if group != nil && !slices.ContainsFunc(group.Values, func(v enumNode) bool { return v.Name == e.Name }) {
			group.Values = append(group.Values, e)
		}
	}
}

// constant returns the value of an API constant such as VK_UUID_SIZE.
func (r *registry) constant(name string) string {
	for _, e := range r.enums["API Constants"].Values {
		if e.Name == name {
			return e.Value
		}
	}
	return name
}

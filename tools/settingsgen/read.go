package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// readAll returns the module's settings in the order of settings.All.
func readAll(module fs.FS) (all []*setting, err error) {
	owners := map[string]string{}
	err = fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if name := entry.Name(); entry.IsDir() && (name == "testdata" || name[0] == '.') {
			return fs.SkipDir
		} else if name != "settings.toml" {
			return nil
		}
		declared, err := readFile(module, path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		for _, s := range declared {
			id := strings.ToLower(s.Field) // Two names that differ only in hyphens are one too.
			if owner, taken := owners[id]; taken {
				return fmt.Errorf("%s: %s is already declared in %s", path, s.Name, owner)
			}
			owners[id] = path
		}
		all = append(all, declared...)
		return nil
	})
	slices.SortStableFunc(all, func(a, b *setting) int { return cmp.Compare(a.Order, b.Order) })
	gatherGroups(all)
	return all, err
}

// gatherGroups gives a setting with no group that of the one before it, and moves each up to the first of its group.
func gatherGroups(all []*setting) {
	var groups []string
	for i, s := range all {
		if s.Group == "" && i > 0 {
			s.Group = all[i-1].Group
		}
		groups = append(groups, s.Group)
	}
	slices.SortStableFunc(all, func(a, b *setting) int { return slices.Index(groups, a.Group) - slices.Index(groups, b.Group) })
}

func readFile(module fs.FS, path string) (declared []*setting, err error) {
	data, err := fs.ReadFile(module, path)
	if err != nil {
		return nil, err
	}
	var tables map[string]declaration
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&tables)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return nil, fmt.Errorf("unknown key %s", strings.Join(unknown.Errors[0].Key(), "."))
	} else if err != nil {
		return nil, err
	}
	offset := func(key string) int { return strings.Index("\n"+string(data), "\n["+key+"]") }
	order := math.MaxInt
	for _, key := range slices.SortedFunc(maps.Keys(tables), func(a, b string) int { return offset(a) - offset(b) }) {
		s, err := resolve(key, tables[key])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		order = cmp.Or(s.Order, order)
		s.Order = order
		declared = append(declared, s)
	}
	return declared, nil
}

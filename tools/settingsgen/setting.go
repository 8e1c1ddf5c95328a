package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A declaration is one table of a settings.toml.
type declaration struct {
	Help, Doc, Group, Takes, Value, Type string
	Extra                                *struct{ Field, Type, Doc string }
	Default, On, Replan                  any
	Presets                              struct{ Multiplayer, Classic, Neutral any }
	Levels, Cost                         []any
	Order                                int
	Post                                 bool
}

// A setting is a declaration that has been checked, and whose Doc, Value and Type are filled in.
type setting struct {
	declaration
	Name, Field string
}

var validKey = regexp.MustCompile(`^[a-zA-Z][a-zA-Z\d]*(-[a-zA-Z\d]+)*$`)

func resolve(key string, d declaration) (*setting, error) {
	switch {
	case !validKey.MatchString(key):
		return nil, errors.New("a name is words with hyphens between them")
	case !strings.HasSuffix(d.Help, "."):
		return nil, errors.New("help must be a sentence, with its full stop")
	case (d.Default == nil) == (d.Levels == nil):
		return nil, errors.New("give either default or levels")
	case d.Levels != nil && len(d.Levels) != 4 || d.Cost != nil && len(d.Cost) != 2:
		return nil, errors.New("levels takes four values, and cost two")
	case d.Replan != nil && d.Replan != true && (d.Replan != "when-zero" || d.Takes == "" && d.Value == ""):
		return nil, errors.New(`replan takes true or, unless the setting is a toggle, "when-zero"`)
	case d.Value != "" && d.Takes != "" || d.Value == "" && (d.Type != "" || d.Extra != nil):
		return nil, errors.New("give either takes, or value with its type and any extra field")
	}
	s := &setting{declaration: d, Name: strings.ToLower(key)}
	for word := range strings.SplitSeq(key, "-") {
		s.Field += strings.ToUpper(word[:1]) + word[1:]
	}
	if s.Doc == "" {
		s.Doc = fmt.Sprintf("%s is the setting %q. %s", s.Field, s.Name, s.Help)
	}
	if s.Value != "" {
		return s, nil // Only package settings can parse its values, and go generate tests them there.
	}
	accepts, err := s.resolveKind()
	if err != nil {
		return nil, err
	}
	for _, v := range slices.Concat([]any{d.Default, d.On, d.Presets.Multiplayer, d.Presets.Classic, d.Presets.Neutral}, d.Levels, d.Cost) {
		if v != nil && !accepts(v) {
			return nil, fmt.Errorf("%#v is not accepted; it takes %s", v, s.Takes)
		}
	}
	return s, nil
}

// Package keymap binds the viewer's actions to keys and mouse buttons, as a TOML file says:
//
//	forward = ["w", "up"]  # Either key.
//	"hud+scopes" = "f3"    # One key does both.
//	quit = []              # No key does.
package keymap

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/base/suggest"
	"github.com/keel/keel/internal/base/tomlfile"
)

// Map says what each button does.
type Map struct{ bindings []binding }

// A binding is one line of a file: each of its buttons does all of its actions.
type binding struct {
	actions []Action
	buttons []string
}

// Default returns the map that a file changes.
func Default() *Map {
	m := &Map{}
	for a := range Count {
		if a == Divider { // It takes the drag only if that starts on the divider.
			m.bindings[Orbit].actions = append(m.bindings[Orbit].actions, a)
		} else {
			m.bindings = append(m.bindings, binding{[]Action{a}, strings.Fields(actions[a].keys)})
		}
	}
	return m
}

// Load reads a file, in which the given buttons may appear. An action that it leaves out keeps its default.
func Load(path string, buttons []string) (*Map, error) {
	file, err := tomlfile.Read(nil, path)
	if err != nil {
		return nil, err
	}
	m, own := Default(), []binding{}
	for _, names := range slices.Sorted(maps.Keys(file)) {
		b, err := parseBinding(names, file[names], buttons)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		m.unbind(b.actions)
		m.giveWay(b)
		own = append(own, b)
	}
	m.bindings = append(own, m.bindings...)
	if err := m.conflict(len(own)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func parseBinding(names string, value any, buttons []string) (b binding, err error) {
	var known []string
	for a := range Count {
		known = append(known, a.String())
	}
	for name := range strings.SplitSeq(strings.ToLower(names), "+") {
		i := slices.Index(known, strings.TrimSpace(name))
		if i < 0 {
			return b, unknown("action", strings.TrimSpace(name), known)
		}
		if a := Action(i); !slices.Contains(b.actions, a) {
			b.actions = append(b.actions, a)
		}
	}
	label := strings.Join(strings.Fields(names), " ")
	for _, item := range tomlfile.List(value) {
		button, ok := item.(string)
		if !ok {
			return b, fmt.Errorf("%s: want the name of a key in quotes, or a list of them", label)
		}
		if button = strings.ToLower(button); !slices.Contains(buttons, button) {
			return b, fmt.Errorf("%s: %w", label, unknown("key", button, buttons))
		}
		b.buttons = append(b.buttons, button)
	}
	return b, nil
}

func unknown(kind, name string, known []string) error {
	if meant := suggest.Name(name, known); meant != "" {
		return fmt.Errorf("there is no %s %q; did you mean %q?", kind, name, meant)
	}
	return fmt.Errorf("there is no %s %q; demo view --print-keys lists them", kind, name)
}

func (m *Map) unbind(actions []Action) {
	for i := range m.bindings {
		b := &m.bindings[i]
		b.actions = slices.DeleteFunc(b.actions, func(a Action) bool { return slices.Contains(actions, a) })
	}
}

func (m *Map) giveWay(to binding) {
	for i := range m.bindings {
		for _, a := range m.bindings[i].actions {
			sameLayer := func(other Action) bool { return actions[other].layer == actions[a].layer }
			if b := &m.bindings[i]; slices.Contains(yielding, a) && slices.ContainsFunc(to.actions, sameLayer) {
				b.buttons = slices.DeleteFunc(b.buttons, func(button string) bool { return slices.Contains(to.buttons, button) })
			}
		}
	}
}

// conflict finds a button that two bindings claim in one layer. The first few are the file's own.
func (m *Map) conflict(own int) error {
	type claim struct {
		button string
		layer  Layer
	}
	type claimant struct {
		binding int
		action  Action
	}
	claims := map[claim]claimant{}
	for i, b := range m.bindings {
		for _, button := range b.buttons {
			for _, a := range b.actions {
				c := claim{button, actions[a].layer}
				if first, taken := claims[c]; taken && first.binding != i && first.action != a {
					origin := ""
					if i >= own {
						origin = ", by default,"
					}
					return fmt.Errorf(`%q is bound to both %v and%s %v; move one, or write "%[2]v+%[4]v" = %[1]q to share it`, button, first.action, origin, a)
				}
				claims[c] = claimant{i, a}
			}
		}
	}
	return nil
}

// Actions returns what a button does in the first of the layers that binds it.
func (m *Map) Actions(button string, layers ...Layer) (found []Action) {
	for _, layer := range layers {
		for a := range Count {
			if actions[a].layer == layer && slices.Contains(m.Buttons(a), button) {
				found = append(found, a)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// Buttons returns those that do an action.
func (m *Map) Buttons(a Action) (buttons []string) {
	for _, b := range m.bindings {
		if slices.Contains(b.actions, a) {
			buttons = append(buttons, b.buttons...)
		}
	}
	return buttons
}

// Write writes the map as a file that Load reads.
func (m *Map) Write(w io.Writer) error {
	var out strings.Builder
	for _, b := range m.bindings {
		var names, help, buttons []string
		for _, a := range b.actions {
			names, help = append(names, a.String()), append(help, a.Help())
		}
		for _, button := range b.buttons {
			buttons = append(buttons, strconv.Quote(button))
		}
		key := strings.Join(names, "+")
		if len(names) > 1 {
			key = strconv.Quote(key)
		}
		if key != "" {
			fmt.Fprintf(&out, "%-36s # %s\n", key+" = ["+strings.Join(buttons, ", ")+"]", strings.Join(help, "; "))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/keel/keel/scene"
)

// readHair makes a material hair if its extras say so, and returns the shift map.
func (l *loader) readHair(m *scene.Material, extras json.RawMessage, name string) ([]binding, error) {
	var known struct {
		Hair *json.RawMessage `json:"hair"`
	}
	_ = unmarshal(extras, &known) // Extras need not be an object.
	if known.Hair == nil {
		return nil, nil
	}
	var keys map[string]json.RawMessage
	if unmarshal(*known.Hair, &keys) != nil {
		return nil, errors.New("extras.hair is not an object; {} gives the default hair")
	}
	h := scene.NewHair()
	controls := map[string]struct {
		value     *float32
		low, high float64
	}{
		"primary": {&h.Primary, 0, 1}, "secondary": {&h.Secondary, 0, 1}, "tertiary": {&h.Tertiary, 0, 1},
		"primaryWidth": {&h.PrimaryWidth, 1, 32}, "primaryOffset": {&h.PrimaryOffset, -16, 16},
		"secondaryWidth": {&h.SecondaryWidth, 1, 32}, "secondaryOffset": {&h.SecondaryOffset, -16, 16},
	}
	var shift *mapJSON
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		control, isControl := controls[key]
		switch {
		case isControl:
			asked := float64(*control.value)
			if unmarshal(keys[key], &asked) != nil {
				return nil, fmt.Errorf("extras.hair.%s is not a number", key)
			}
			if *control.value = float32(min(max(asked, control.low), control.high)); asked < control.low || asked > control.high {
				l.warn("%s: extras.hair.%s is %g, outside %g to %g, so it is %g", name, key, asked, control.low, control.high, *control.value)
			}
		case key == "shiftTexture":
			if unmarshal(keys[key], &shift) != nil {
				return nil, errors.New(`extras.hair.shiftTexture is not a texture, such as {"index": 2}`)
			}
		default:
			l.warn("%s: ignored extras.hair.%s, which is unknown", name, oneLine(key))
		}
	}
	m.Hair = h
	return []binding{{&h.ShiftMap, shift}}, nil
}

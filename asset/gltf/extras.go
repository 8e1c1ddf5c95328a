package gltf

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// readKeelExtras decodes extras.keel, which says what glTF cannot of a light, a camera or a node.
func readKeelExtras[T any](extras json.RawMessage) (keys T, err error) {
	var known struct {
		Keel json.RawMessage `json:"keel"`
	}
	if len(extras) == 0 || unmarshal(extras, &known) != nil || known.Keel == nil {
		return keys, nil //nolint:nilerr // Extras need not be an object.
	}
	err = unmarshal(known.Keel, &keys)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return keys, fmt.Errorf("extras.keel.%s cannot be %s", mismatch.Field, oneLine(mismatch.Value))
	} else if err != nil {
		return keys, errors.New("extras.keel is not an object")
	}
	return keys, nil
}

func readLightExtras(light *scene.Light, extras json.RawMessage) error {
	keys, err := readKeelExtras[struct {
		Shape           string  `json:"shape"`
		Width           float32 `json:"width"`
		Height          float32 `json:"height"`
		Radius          float32 `json:"radius"`
		AngularDiameter float32 `json:"angularDiameter"`
		Shadow          *bool   `json:"shadow"`
	}](extras)
	light.NoShadow = !or(keys.Shadow, true)
	switch {
	case err != nil:
		return err
	case min(keys.Width, keys.Height, keys.Radius, keys.AngularDiameter) < 0:
		return errors.New("extras.keel has a negative size")
	case light.Kind == scene.Directional:
		light.AngularDiameter = keys.AngularDiameter
	case keys.Shape == "rectangle":
		light.Kind, light.Width, light.Height = scene.Rectangle, keys.Width, keys.Height
	case keys.Shape == "disc":
		light.Kind, light.Radius = scene.Disc, keys.Radius
	case keys.Shape != "":
		return fmt.Errorf(`extras.keel.shape is %.20q; it takes "rectangle" or "disc"`, keys.Shape)
	default:
		if light.Radius = keys.Radius; light.Kind == scene.Point && keys.Radius > 0 {
			light.Kind = scene.Sphere
		}
	}
	return nil
}

func readCameraExtras(c *scene.Camera, extras json.RawMessage) error {
	keys, err := readKeelExtras[struct {
		FStop         float32           `json:"fStop"`
		FocusDistance float32           `json:"focusDistance"`
		Shift         tuple[mgl32.Vec2] `json:"shift"`
		Layers        scene.LayerMask   `json:"layers"`
	}](extras)
	if err == nil && min(keys.FStop, keys.FocusDistance) < 0 {
		return errors.New("extras.keel has a negative fStop or focusDistance")
	}
	c.FStop, c.FocusDistance, c.Shift, c.Layers = keys.FStop, keys.FocusDistance, keys.Shift.value, keys.Layers
	return err
}

func readNodeExtras(n *scene.Node, extras json.RawMessage) error {
	keys, err := readKeelExtras[struct {
		Shadow *bool           `json:"shadow"`
		Layers scene.LayerMask `json:"layers"`
	}](extras)
	n.Appearance = scene.Appearance{NoShadow: !or(keys.Shadow, true), Layers: keys.Layers}
	return err
}

package sequence

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// longest keeps every sum of times within a Duration.
const longest = 1000 * time.Hour

func (s *Sequence) check(world *scene.Scene) error {
	if len(s.Shots) == 0 {
		return errors.New("it has no shots")
	}
	var length time.Duration
	for i := range s.Shots {
		if err := s.Shots[i].check(world, i == 0); err != nil {
			return fmt.Errorf("shot %s: %w", cmp.Or(s.Shots[i].Name, fmt.Sprint(i+1)), err)
		}
		if length += min(s.Shots[i].Length, 2*longest); length > longest {
			return fmt.Errorf("it is longer than %v hours", longest.Hours())
		}
	}
	for i := range s.Lights {
		if err := s.Lights[i].check(world); err != nil {
			return fmt.Errorf("light %d: %w", i+1, err)
		}
	}
	for _, e := range s.Events {
		if e.At < 0 || e.At > length {
			return fmt.Errorf("event %q is at %v, and the shots last from 0s to %v", e.Name, e.At, length)
		}
	}
	return s.checkWeather()
}

func (s *Shot) check(world *scene.Scene, first bool) error {
	followed, _ := world.Node(s.Camera)
	switch {
	case s.Length <= 0:
		return fmt.Errorf("its length is %v, and must be more than 0", s.Length)
	case s.Blend < 0 || s.Blend > s.Length:
		return fmt.Errorf("its blend is %v, and must be from 0s to its length of %v", s.Blend, s.Length)
	case s.Blend > 0 && first:
		return errors.New("it has a blend, but no shot before it to blend from")
	case checkAmounts(s.Load) != nil:
		return fmt.Errorf("its load is %v, and must be finite and not negative", s.Load)
	case len(s.Path) > 0 && s.Camera != scene.NodeID{}:
		return errors.New("it has both a path and a camera; keep one")
	case len(s.Path) == 0 && followed.Camera == nil:
		return errors.New("it needs a path, or a node of the scene that has a camera")
	}
	return checkKeys(s.Path, func(c scene.Camera) error {
		if extent := c.Eye.Len() + c.Target.Len() + c.Up.Len() + float32(c.Origin.Len()); checkAmounts(extent) != nil {
			return errors.New("its eye, target or up is not finite")
		}
		if c.FieldOfView >= 180 {
			return fmt.Errorf("its field of view is %v degrees, and must be under 180", c.FieldOfView)
		}
		return checkAmounts(c.FieldOfView, c.OrthoHeight, c.FStop, c.FocusDistance)
	})
}

func (t *LightTrack) check(world *scene.Scene) error {
	if n, _ := world.Node(t.Node); n.Light.Kind == scene.NoLight {
		return errors.New("its node is not one of the scene's lights")
	}
	return cmp.Or(
		checkKeys(t.Intensity, func(x float32) error { return checkAmounts(x) }),
		checkKeys(t.Color, func(c mgl32.Vec3) error { return checkAmounts(c[:]...) }),
	)
}

func checkAmounts(numbers ...float32) error {
	if i := slices.IndexFunc(numbers, func(x float32) bool { return !(x >= 0 && x <= math.MaxFloat32) }); i >= 0 {
		return fmt.Errorf("it has %v, where a number must be finite and not negative", numbers[i])
	}
	return nil
}

func (t *SettingTrack) parse() (keys settingKeys, err error) {
	if len(t.Keys) == 0 {
		return nil, errors.New("it has no keys")
	}
	err = checkKeys(t.Keys, func(text string) error {
		value, err := parseAssignment(t.Name, text)
		keys = append(keys, Key[assignment]{t.Keys[len(keys)].At, value})
		return err
	})
	return keys, err
}

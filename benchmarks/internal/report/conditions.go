package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Difference is something that two runs should have had in common.
type Difference struct {
	Name     string `json:"name"`
	Baseline string `json:"baseline"`
	Now      string `json:"now"`
}

func (d Difference) String() string {
	return fmt.Sprintf("%s was %s, and is %s", d.Name, d.Baseline, d.Now)
}

func differences(baseline, now *Report) []Difference {
	was, is := baseline.conditions(), now.conditions()
	both := maps.Clone(was)
	maps.Copy(both, is)
	found := []Difference{}
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if was[name] != is[name] {
			found = append(found, Difference{name, cmp.Or(was[name], "none"), cmp.Or(is[name], "none")})
		}
	}
	return found
}

// conditions lists all that two runs must share for their figures to say something of the code.
func (r *Report) conditions() map[string]string {
	w := &r.Workload
	var lights []string
	for _, s := range w.Shots {
		lights = append(lights, fmt.Sprintf("%d-%d at %.2g", s.Calm, s.Peak, s.Reach))
	}
	all := map[string]string{
		"device": r.Device, "driver": r.Driver, "device memory limit": fmt.Sprint(w.DeviceMemoryMiB),
		"scene": w.Scene, "variant": w.Variant, "camera": w.Camera, "triangles": fmt.Sprint(w.Triangles),
		"env": w.Env, "sun": w.Sun, "baked lighting": w.Lighting, "lut": w.LUT,
		"view": w.View, "validation": fmt.Sprint(w.Validate), "size": fmt.Sprintf("%dx%d", w.Size[0], w.Size[1]),
		"frames": fmt.Sprint(r.Frames), "lights": strings.Join(lights, ", "), "camera cuts": fmt.Sprint(!w.NoCameraCuts),
	}
	for name, value := range w.Settings {
		all["setting "+name] = value
	}
	return all
}

// Mismatches lists the differences that leave a gate nothing to judge, since the two runs drew
// other things, or on other hardware. It needs only the run's machine and workload.
func (r *Report) Mismatches(baseline *Report) (found []Difference) {
	was, is := &baseline.Workload, &r.Workload
	shots := min(len(was.Shots), len(is.Shots))
	matters := map[string]bool{
		"device": true, "size": true, "camera": true,
		"scene":  !was.sameScene(is),
		"lights": !slices.EqualFunc(was.Shots[:shots], is.Shots[:shots], func(a, b Shot) bool { return a.Load == b.Load }),
		"frames": baseline.Cost != nil && r.Cost != nil && baseline.SampledFrom() != r.SampledFrom(),
	}
	return slices.DeleteFunc(differences(baseline, r), func(d Difference) bool { return !matters[d.Name] })
}

// SampledFrom is the length of the run whose frames gave the cost, which must have been measured.
func (r *Report) SampledFrom() int { return cmp.Or(r.Cost.SampledFrom, r.Workload.Frames) }

// sameScene takes a file that was edited in place for the same scene, and also one that has only moved.
func (w *Workload) sameScene(other *Workload) bool {
	clean := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	a, b := clean(w.Scene), clean(other.Scene)
	return a == b || path.Base(a) == path.Base(b) && w.Triangles == other.Triangles
}

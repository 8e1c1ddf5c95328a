// Package ies reads a luminaire's photometry from an IES file: any edition of LM-63, of type A, B or C.
package ies

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/scene"
)

// Load reads a file of fsys, or with nil of the operating system. An error starts with the path.
//
// The multiplier and the ballast factor are applied. A tilt and the luminaire's size are left out, so give the spot
// a Radius for soft shadows. The luminaire's nadir is the spot's axis.
func Load(fsys fs.FS, path string) (*scene.Profile, error) {
	text, err := inputfile.ReadText(fsys, path, limits.ProfileBytes)
	if err != nil {
		return nil, inputfile.Named(path, err)
	}
	w, err := parse(text)
	if err != nil {
		return nil, inputfile.Named(path, err)
	}
	profile := scene.NewProfile(w.toward)
	if profile.Peak() == 0 {
		return nil, inputfile.Named(path, errors.New("it gives no light in any direction"))
	}
	return profile, nil
}

// parse leaves out the tilt's table, which says only how a lamp dims when it is mounted askew.
func parse(text string) (*web, error) {
	r, tilted, err := afterTilt(text)
	if err != nil {
		return nil, err
	}
	if tilted {
		r.skip("the tilt's geometry", 1)
		r.skip("the tilt's table", 2*r.count("tilt angles"))
	}
	r.skip("the lamps and their lumens", 2)
	multiplier := r.number("the multiplier")
	vertical, horizontal := r.count("vertical angles"), r.count("horizontal angles")
	w := &web{kind: r.number("the photometric type")}
	if w.kind != typeA && w.kind != typeB && w.kind != typeC {
		r.fail("the photometric type is %g; it must be 1, 2 or 3", w.kind)
	}
	r.skip("the luminaire's size", 4)
	ballast := r.number("the ballast factor")
	r.skip("the watts", 2)
	w.vertical, w.horizontal = r.angles("vertical", vertical, 180), r.angles("horizontal", horizontal, 360)
	if ballast == 0 { // Some programs write that for none.
		ballast = 1
	}
	for i := 0; i < vertical*horizontal && r.err == nil; i++ {
		candela := max(r.number("a candela value"), 0) * multiplier * ballast // A meter's noise may be negative.
		if math.Abs(candela) > brightest {
			r.fail("it has %g candela, which is over the limit of %g", candela, brightest)
		}
		w.candela = append(w.candela, candela)
	}
	return w, r.err
}

const brightest = 1e9

func (r *reader) count(what string) int {
	n := r.number("the number of " + what)
	if n != math.Trunc(n) || n < 1 || n > limits.ProfileAngles {
		r.fail("it has %g %s; it may have 1 to %d", n, what, limits.ProfileAngles)
		return 0
	}
	return int(n)
}

func (r *reader) angles(axis string, count int, most float64) []float64 {
	angles, what := make([]float64, count), fmt.Sprintf("a %s angle", axis)
	for i := range angles {
		if angles[i] = r.number(what); math.Abs(angles[i]) > most {
			r.fail("%s is %g, which is past %g", what, angles[i], most)
		}
	}
	if !slices.IsSorted(angles) {
		r.fail("its %s angles are not in rising order", axis)
	}
	return angles
}

package stage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/suggest"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// span is the numbers that a key takes, with both ends.
type span struct{ low, high float64 }

var (
	fraction   = span{0, 1}
	coordinate = span{-1e7, 1e7}
	length     = span{1e-4, 1e7}
	brightness = span{0, 1e9}
	degrees    = span{-360, 360}
)

func (s span) String() string {
	return "from " + strconv.FormatFloat(s.low, 'f', -1, 64) + " to " + strconv.FormatFloat(s.high, 'f', -1, 64)
}

func (s span) accept(value any) (float32, bool) {
	n, ok := tomlfile.Number(value)
	return float32(n), ok && n >= s.low && n <= s.high
}

// describe words a value for a message.
func describe(value any) string {
	switch v := value.(type) {
	case string:
		return fmt.Sprintf("%.60q", v)
	case map[string]any:
		return "a section"
	case []any:
		if len(v) > 6 {
			return fmt.Sprintf("a list of %d", len(v))
		}
		items := make([]string, len(v))
		for i, item := range v {
			if _, nested := item.([]any); nested {
				return "a list of lists"
			}
			items[i] = describe(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}

func (t *table) number(key string, within span, fallback float32) float32 {
	value, given := t.get(key)
	if n, ok := within.accept(value); ok {
		return n
	}
	if given {
		t.refuse(key, fmt.Sprint("a number ", within))
	}
	return fallback
}

// numbers returns a list of one of some lengths, each at least 2, or else nil.
func (t *table) numbers(key string, within span, lengths ...int) []float32 {
	value, given := t.get(key)
	if numbers := numbersOf(value, within); slices.Contains(lengths, len(numbers)) {
		return numbers
	}
	if given {
		t.refuse(key, fmt.Sprint("a list of ", suggest.Either("%d", lengths), " numbers ", within))
	}
	return nil
}

// vec2 is zero by default.
func (t *table) vec2(key string, within span) (v mgl32.Vec2) {
	copy(v[:], t.numbers(key, within, 2))
	return v
}

func (t *table) vec3(key string, within span, fallback mgl32.Vec3) mgl32.Vec3 {
	if n := t.numbers(key, within, 3); n != nil {
		return mgl32.Vec3(n)
	}
	return fallback
}

// point is a vec3 of coordinates with all their digits. It is zero by default.
func (t *table) point(key string) (p mgl64.Vec3) {
	if t.numbers(key, coordinate, len(p)) != nil {
		items, _ := t.values[key].([]any)
		for axis, item := range items {
			p[axis], _ = tomlfile.Number(item)
		}
	}
	return p
}

// extent is a vec3 for which one number stands for all three. Each defaults to 1.
func (t *table) extent(key string, within span) mgl32.Vec3 {
	if _, isList := t.values[key].([]any); isList {
		return t.vec3(key, within, mgl32.Vec3{1, 1, 1})
	}
	n := t.number(key, within, 1)
	return mgl32.Vec3{n, n, n}
}

// rgba is a colour whose alpha may be left out.
func (t *table) rgba(key string, fallback mgl32.Vec4) mgl32.Vec4 {
	copy(fallback[:], t.numbers(key, fraction, 3, 4))
	return fallback
}

func (t *table) flag(key string, fallback bool) bool {
	return typed(t, key, "true or false", fallback)
}

func (t *table) text(key string) string { return typed(t, key, "text in quotes", "") }

func typed[T any](t *table, key, takes string, fallback T) T {
	value, given := t.get(key)
	if v, ok := value.(T); ok {
		return v
	}
	if given {
		t.refuse(key, takes)
	}
	return fallback
}

// choice returns one of words, whatever its case in the file, or the empty string.
func (t *table) choice(key string, words ...string) string {
	value, given := t.get(key)
	if word, _ := value.(string); slices.Contains(words, strings.ToLower(word)) {
		return strings.ToLower(word)
	}
	if given {
		t.refuse(key, suggest.Either("%.60q", words))
	}
	return ""
}

// placedNode returns a node with a name and a position.
func (t *table) placedNode() scene.Node {
	position := t.point("position")
	return scene.Node{Name: t.text("name"), Transform: mgl32.Translate3D(vecmath.To32(position).Elem()), Origin: vecmath.Remainder(position)}
}

// turnedNode is a placedNode that is first scaled, and turned about the world's X, Y and Z in that order.
func (t *table) turnedNode(scale mgl32.Vec3) scene.Node {
	n, turn := t.placedNode(), t.vec3("rotation", degrees, mgl32.Vec3{}).Mul(mgl32.DegToRad(1))
	n.Transform = n.Transform.
		Mul4(mgl32.HomogRotate3DZ(turn.Z())).Mul4(mgl32.HomogRotate3DY(turn.Y())).Mul4(mgl32.HomogRotate3DX(turn.X())).
		Mul4(mgl32.Scale3D(scale.Elem()))
	return n
}

package settings

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/base/suggest"
)

// A value carries one setting between text and its field.
type value interface {
	// parse stores lower-case text. It need not check what valid checks.
	parse(s *Settings, text string) error
	format(s *Settings) string
	// valid must not allocate.
	valid(s *Settings) bool
	// accepts completes the sentence "It takes ...".
	accepts() string
}

const auto = "auto"

var (
	errNotAccepted  = errors.New("is not accepted")
	errNotANumber   = errors.New("is not a number")
	errNotAColor    = errors.New("is neither one number nor three")
	errNotFinite    = errors.New("is not a finite number")
	errDecimalComma = errors.New("has a comma, but decimals need a point and thousands no mark")
)

type toggle func(*Settings) *bool

func (t toggle) parse(s *Settings, text string) error {
	switch text {
	case "on", "true":
		*t(s) = true
	case "off", "false":
		*t(s) = false
	default:
		return errNotAccepted
	}
	return nil
}

func (t toggle) format(s *Settings) string {
	if *t(s) {
		return "on"
	}
	return "off"
}

func (toggle) valid(*Settings) bool { return true }
func (toggle) accepts() string      { return "on or off" }

type choice[T ~int] struct {
	names  []string
	values []T
	field  func(*Settings) *T
}

func (c choice[T]) parse(s *Settings, text string) error {
	if text == "false" {
		text = "off"
	}
	i := slices.Index(c.names, text)
	if i < 0 {
		return errNotAccepted
	}
	*c.field(s) = c.values[i]
	return nil
}

func (c choice[T]) format(s *Settings) string {
	if i := slices.Index(c.values, *c.field(s)); i >= 0 {
		return c.names[i]
	}
	return strconv.Itoa(int(*c.field(s)))
}

func (c choice[T]) valid(s *Settings) bool { return slices.Contains(c.values, *c.field(s)) }
func (c choice[T]) accepts() string        { return suggest.Either("%s", c.names) }

type number struct {
	least, most float32
	field       func(*Settings) *float32
}

func (n number) parse(s *Settings, text string) error {
	x, err := parseNumber(text)
	*n.field(s) = float32(x)
	return err
}

func (n number) format(s *Settings) string { return formatNumber(*n.field(s)) }
func (n number) valid(s *Settings) bool    { return n.least <= *n.field(s) && *n.field(s) <= n.most }
func (n number) accepts() string           { return formatNumber(n.least) + " to " + formatNumber(n.most) }

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case strings.Contains(text, ","):
		return 0, errDecimalComma
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0, errNotFinite
	case err != nil:
		return 0, errNotANumber
	}
	return x, nil
}

func formatNumber(x float32) string { return strconv.FormatFloat(float64(x), 'f', -1, 32) }

// zeroIsAuto is a number whose field holds 0 for auto.
type zeroIsAuto struct{ number }

func (z zeroIsAuto) parse(s *Settings, text string) error {
	if text == auto {
		text = "0"
	}
	return z.number.parse(s, text)
}

func (z zeroIsAuto) format(s *Settings) string {
	if *z.field(s) == 0 {
		return auto
	}
	return z.number.format(s)
}

func (z zeroIsAuto) valid(s *Settings) bool { return *z.field(s) == 0 || z.number.valid(s) }
func (z zeroIsAuto) accepts() string        { return auto + ", or " + z.number.accepts() }

// strength is the number of an effect that 0 turns off. It also takes on and off.
type strength struct {
	number
	usual string
}

func (v strength) parse(s *Settings, text string) error {
	switch text {
	case "on", "true":
		text = v.usual
	case "off", "false":
		text = "0"
	}
	return v.number.parse(s, text)
}

func (v strength) accepts() string { return "on, off, or " + v.number.accepts() }

// rgb is written as red,green,blue. It also takes one number for all three, and a TOML list as Go prints it.
type rgb struct {
	least, most float32
	field       func(*Settings) *[3]float32
}

func (c rgb) parse(s *Settings, text string) error {
	words := strings.FieldsFunc(strings.Trim(text, "[]"), func(r rune) bool { return r == ',' || r == ' ' })
	if len(words) != 1 && len(words) != 3 {
		return errNotAColor
	}
	for i := range 3 {
		x, err := parseNumber(words[i%len(words)])
		if err != nil {
			return err
		}
		c.field(s)[i] = float32(x)
	}
	return nil
}

func (c rgb) format(s *Settings) string {
	v := c.field(s)
	return formatNumber(v[0]) + "," + formatNumber(v[1]) + "," + formatNumber(v[2])
}

func (c rgb) valid(s *Settings) bool {
	v := c.field(s)
	return c.least <= min(v[0], v[1], v[2]) && max(v[0], v[1], v[2]) <= c.most
}

func (c rgb) accepts() string {
	return "an RGB colour from " + formatNumber(c.least) + " to " + formatNumber(c.most)
}

// exposure needs a second field for auto, because 0 stops has a meaning.
type exposure struct{ number }

func (e exposure) parse(s *Settings, text string) error {
	if s.AutoExposure = text == auto; s.AutoExposure {
		text = "0"
	}
	return e.number.parse(s, text)
}

func (e exposure) format(s *Settings) string {
	if s.AutoExposure && e.valid(s) {
		return auto
	}
	return e.number.format(s)
}

func (e exposure) accepts() string { return auto + ", or " + e.number.accepts() }

type count struct {
	least, most int
	field       func(*Settings) *int
}

func (c count) parse(s *Settings, text string) error {
	x, err := parseNumber(text)
	if err != nil {
		return err
	}
	if x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
		return errNotAccepted
	}
	*c.field(s) = int(x)
	return nil
}

func (c count) format(s *Settings) string { return strconv.Itoa(*c.field(s)) }
func (c count) valid(s *Settings) bool    { return c.least <= *c.field(s) && *c.field(s) <= c.most }
func (c count) accepts() string           { return "a whole number from " + c.span() }
func (c count) span() string              { return strconv.Itoa(c.least) + " to " + strconv.Itoa(c.most) }

type powerOfTwo struct{ count }

func (p powerOfTwo) valid(s *Settings) bool {
	n := *p.field(s)
	return p.count.valid(s) && n&(n-1) == 0
}

func (p powerOfTwo) accepts() string { return "a power of two from " + p.span() }

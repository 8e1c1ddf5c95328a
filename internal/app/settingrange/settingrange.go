// Package settingrange reads the words in which a setting says what it takes, for the controls that are made from them.
package settingrange

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/keel/keel/settings"
)

// Kind is the kind of a setting's values.
type Kind int

// The kinds. Those from Number on have a Min and a Max.
const (
	Toggle Kind = iota
	Choice
	Number
	WholeNumber
	PowerOfTwo
	Color // Three numbers.
)

// Range is what a setting takes.
type Range struct {
	Kind Kind
	// Words are all the values of a toggle or a choice, or those that a number takes besides, such as auto.
	Words    []string
	Min, Max float64
}

var (
	ends      = regexp.MustCompile(`^(?:(.*), or )?(.*?)(-?[\d.]+) to (-?[\d.]+)$`)
	separator = regexp.MustCompile(`, | or `)
	kinds     = map[string]Kind{"": Number, "a whole number from ": WholeNumber, "a power of two from ": PowerOfTwo, "an RGB colour from ": Color}
)

// Of returns a setting's range.
func Of(info settings.Info) Range {
	match := ends.FindStringSubmatch(info.Range)
	switch {
	case info.Range == "on or off":
		return Range{Kind: Toggle, Words: []string{"on", "off"}}
	case match == nil:
		return Range{Kind: Choice, Words: separator.Split(info.Range, -1)}
	}
	r := Range{Kind: kinds[match[2]], Words: strings.Fields(strings.ReplaceAll(match[1], ",", ""))}
	r.Min, _ = strconv.ParseFloat(match[3], 64) // Package settings wrote them.
	r.Max, _ = strconv.ParseFloat(match[4], 64)
	return r
}

// HasEnds reports whether Min and Max count.
func (r Range) HasEnds() bool { return r.Kind >= Number }

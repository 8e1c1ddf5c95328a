package viewer

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/app/settingrange"
	"github.com/keel/keel/settings"
)

// step moves a setting to the next of its values, up or down, and stays at either end.
func (v *Viewer) step(name string, direction int) {
	now, _ := v.Config.Settings.Get(name)
	v.set(name, stepped(infoOf(name), now, direction))
}

// cycle moves a setting to the next of its words, and from the last to the first.
func (v *Viewer) cycle(name string, skipped ...string) {
	now, _ := v.Config.Settings.Get(name)
	words := slices.DeleteFunc(values(infoOf(name)), func(word string) bool { return slices.Contains(skipped, word) })
	v.set(name, words[(slices.Index(words, now)+1)%len(words)])
}

func (v *Viewer) set(name, value string) {
	s := v.Config.Settings
	if err := s.Set(name, value); err != nil {
		v.say("%v", err)
	} else if applied := v.apply(s); applied && v.overlay.panel == menuPanel {
		v.log(name + ": " + value) // The menu shows it, and a message might cover that.
	} else if applied {
		v.say("%s: %s", name, value)
	}
}

func infoOf(name string) settings.Info {
	all := settings.All()
	return all[slices.IndexFunc(all, func(info settings.Info) bool { return info.Name == name })]
}

// stepped returns the nearest of a setting's values above or below now, which need not be one of them.
func stepped(info settings.Info, now string, direction int) string {
	all := values(info)
	if settingrange.Of(info).Kind == settingrange.Toggle {
		return all[1-slices.Index(all, now)]
	}
	if i := slices.Index(all, now); i >= 0 {
		return all[min(max(i+direction, 0), len(all)-1)]
	}
	x, err := strconv.ParseFloat(now, 64)
	if err != nil { // From auto or custom, to the first value that is sure to mean something.
		return cmp.Or(info.Cheapest, all[len(all)/2])
	}
	if direction < 0 {
		slices.Reverse(all)
	}
	for _, value := range all {
		if (number(value)-x)*float64(direction) > 0 {
			return value
		}
	}
	return now
}

func isColor(info settings.Info) bool { return settingrange.Of(info).Kind == settingrange.Color }

func channels(color string) (c [3]float64) {
	for i, word := range strings.Split(color, ",") {
		c[i] = number(word)
	}
	return c
}

// number reads one that package settings wrote.
func number(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

// rounded drops what sums of decimals leave over.
func rounded(x float64) string {
	return strconv.FormatFloat(cmp.Or(math.Round(x*1e4)/1e4, 0), 'f', -1, 64)
}

// values lists what a menu offers for a setting, from its range: all of its words, or round numbers.
func values(info settings.Info) (all []string) {
	takes := settingrange.Of(info)
	if !takes.HasEnds() {
		return takes.Words
	}
	least, most := takes.Min, takes.Max
	var numbers []float64
	switch {
	case info.Name == "budget-ms":
		numbers = []float64{0, 1000.0 / 240, 1000.0 / 120, 1000.0 / 90, 1000.0 / 60, 1000.0 / 40, 1000.0 / 30, 50, 100}
	case takes.Kind == settingrange.PowerOfTwo || strings.HasSuffix(info.Name, "-mib") || takes.Kind == settingrange.WholeNumber && most > 200:
		for x := least; x <= most; x = max(2*x, 1) {
			numbers = append(numbers, x)
		}
	case takes.Kind == settingrange.WholeNumber:
		numbers = evenSteps(least, most, 1)
	case info.Name == "temperature":
		numbers = evenSteps(least, most, 100)
	case info.Name == "lift":
		numbers = evenSteps(least, most, 0.01)
	case info.Group == "Grade" || info.Group == "HDR trim":
		numbers = evenSteps(least, most, 0.05)
	case least == -360:
		numbers = evenSteps(least, most, 15)
	case most >= 100 || least > 0 && most > 20*least:
		numbers = ratioSteps(least, most)
	case most-least > 4: // Stops.
		numbers = evenSteps(least, most, 0.5)
	case most-least > 1:
		numbers = evenSteps(least, most, 0.25)
	case most-least > 0.5:
		numbers = evenSteps(least, most, 0.05)
	default:
		numbers = evenSteps(least, most, 0.02)
	}
	for _, x := range numbers {
		all = append(all, strconv.FormatFloat(float64(float32(x)), 'f', -1, 32))
	}
	return all
}

func evenSteps(least, most, step float64) (numbers []float64) {
	for i := range int(math.Round((most-least)/step)) + 1 {
		numbers = append(numbers, min(number(rounded(least+float64(i)*step)), most))
	}
	return numbers
}

// ratioSteps grow by about a tenth each, which suits what the eye judges by ratio.
func ratioSteps(least, most float64) []float64 {
	numbers := []float64{least}
	for decade := 1e-4; decade < most; decade *= 10 {
		for _, digits := range []float64{10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 90} {
			if x := float64(float32(digits * decade)); x > least*1.01 && x < most*0.99 {
				numbers = append(numbers, x)
			}
		}
	}
	return append(numbers, most)
}

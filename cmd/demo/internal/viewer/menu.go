package viewer

import (
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/app/keymap"
	"github.com/keel/keel/internal/app/settingrange"
	"github.com/keel/keel/settings"
)

// menu is the list of settings. The group of the selected one is open, and the others are headings.
type menu struct {
	rows     []row
	selected int
	first    int // The topmost line on screen.
}

// A row is a setting, or one channel of a colour.
type row struct {
	settings.Info
	channel int // From 1 for red. Zero is the whole setting.
}

func newMenu() (m menu) {
	for _, info := range settings.All() {
		m.rows = append(m.rows, row{Info: info})
		for channel := 1; channel <= 3 && isColor(info); channel++ {
			m.rows = append(m.rows, row{info, channel})
		}
	}
	return m
}

func (m *menu) startsGroup(i int) bool { return i == 0 || m.rows[i].Group != m.rows[i-1].Group }

// move selects the next row up or down that passes a test, and wraps at the ends.
func (m *menu) move(direction int, stops func(int) bool) {
	for {
		if m.selected = (m.selected + len(m.rows) + direction) % len(m.rows); stops(m.selected) {
			return
		}
	}
}

func (v *Viewer) doInMenu(a keymap.Action) {
	m := &v.menu
	r := m.rows[m.selected]
	switch now, _ := v.Config.Settings.Get(r.Name); a {
	case keymap.MenuUp:
		m.move(-1, func(int) bool { return true })
	case keymap.MenuDown:
		m.move(1, func(int) bool { return true })
	case keymap.MenuGroupUp:
		m.move(-1, func(i int) bool { return m.startsGroup(i) && m.rows[i].Group != r.Group })
	case keymap.MenuGroupDown:
		m.move(1, m.startsGroup)
	case keymap.MenuLess:
		v.setRow(r, stepped(r.Info, r.part(now), -1))
	case keymap.MenuMore:
		v.setRow(r, stepped(r.Info, r.part(now), 1))
	case keymap.MenuReset:
		if r.channel > 0 {
			v.setRow(r, r.part(r.Default))
		} else {
			v.set(r.Name, r.Default)
		}
	case keymap.Measure:
		if r.Cheapest == "" {
			v.say("%s has no cost to measure", r.Name)
			return
		}
		v.costs.asked = []string{r.Name}
		v.say("measuring %s, with the picture paused; %s stops", r.Name, v.key(keymap.Close))
	case keymap.MeasureAll:
		v.costs.asked = []string{}
		v.say("measuring every setting, with the picture paused; %s stops", v.key(keymap.Close))
	}
}

// part returns the row's part of a setting's value. That of a whole colour is its mean.
func (r row) part(value string) string {
	if !isColor(r.Info) {
		return value
	}
	c := channels(value)
	if r.channel > 0 {
		return rounded(c[r.channel-1])
	}
	return rounded((c[0] + c[1] + c[2]) / 3)
}

// setRow changes the row's part of a setting. The channels of a whole colour move together.
func (v *Viewer) setRow(r row, part string) {
	now, _ := v.Config.Settings.Get(r.Name)
	if part == r.part(now) {
		return
	}
	if takes := settingrange.Of(r.Info); takes.Kind == settingrange.Color {
		words, change := strings.Split(now, ","), number(part)-number(r.part(now))
		for i, x := range channels(now) {
			if r.channel == 0 || r.channel == i+1 {
				words[i] = rounded(min(max(x+change, takes.Min), takes.Max))
			}
		}
		part = strings.Join(words, ",")
	}
	v.set(r.Name, part)
}

// slide sets a number to the value at a place along its slider.
func (v *Viewer) slide(r row, slider image.Rectangle, x int) {
	all := values(r.Info)
	at := math.Round(float64((x-slider.Min.X)*(len(all)-1)) / float64(slider.Dx()))
	v.setRow(r, all[min(max(int(at), 0), len(all)-1)])
}

// sliderShare returns how far along its slider a number lies. A word lies at the start.
func sliderShare(info settings.Info, value string) float64 {
	x, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return 0
	}
	all := values(info)
	above := slices.IndexFunc(all[1:], func(step string) bool { return number(step) > x })
	if above < 0 {
		return 1
	}
	return float64(above) / float64(len(all)-1)
}

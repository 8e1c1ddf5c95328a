package studio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/app/settingrange"
	"github.com/keel/keel/internal/app/settingsfile"
	"github.com/keel/keel/settings"
)

var (
	allSettings = settings.All()
	// gradeGroups are those of the settings that have a panel of their own.
	gradeGroups   = []string{"Exposure", "Grade", "HDR trim", "HDR display"}
	lutExtensions = []string{".cube"}
)

// sliders are for the settings whose ranges are far wider than their uses, or that have a unit.
var sliders = map[string]scale{
	"exposure": {Min: -16, Max: 8, Step: 0.05, Unit: "EV"}, "exposure-compensation": {Min: -4, Max: 4, Step: 0.05, Unit: "EV"},
	"hdr-exposure": {Min: -2, Max: 2, Step: 0.05, Unit: "EV"}, "temperature": {Min: 2000, Max: 15000, Unit: "K"},
	"light-strength": {Min: 0.01, Max: 100}, "environment-strength": {Min: 0.01, Max: 100}, "environment-rotation": turn,
}

// labels are for those in the grade's panel whose names do not read well there.
var labels = map[string]string{
	"exposure-compensation": "Compensation", "local-exposure": "Local", "tonemap": "Tone map", "lut-input": "LUT takes", "lut-output": "LUT gives",
	"paper-white-nits": "Paper white", "peak-nits": "Peak", "ui-nits": "Overlays",
}

func (s *Studio) settingGroups(grade bool) (groups []group) {
	for _, info := range allSettings {
		label := info.Name // As in a file, and after --set.
		if grade {
			words := strings.ReplaceAll(strings.TrimPrefix(info.Name, "hdr-"), "-", " ")
			label = cmp.Or(labels[info.Name], strings.ToUpper(words[:1])+words[1:])
		}
		if grade && !slices.Contains(gradeGroups, info.Group) {
			continue
		}
		if len(groups) == 0 || groups[len(groups)-1].Title != info.Group {
			groups = append(groups, group{Title: info.Group, Closed: !grade && len(groups) > 0})
		}
		last := &groups[len(groups)-1]
		if grade && info.Name == "lut-input" {
			last.Fields = append(last.Fields, s.lutField())
		}
		if !grade || s.live.lut != nil || !strings.HasPrefix(info.Name, "lut-") {
			last.Fields = append(last.Fields, s.settingField(info.Name, label))
		}
	}
	return groups
}

func (s *Studio) lutField() field {
	f := fileField("lut", "LUT", s.live.lutPath, lutExtensions)
	f.Changed, f.act = s.live.lut != nil, nil
	f.edit = func(values table, _ any) error {
		if _, own := values["lut"].(string); own {
			delete(values, "lut")
		} else {
			values["lut"] = false // It is the base's.
		}
		return nil
	}
	return f
}

// settingField makes its control from the words in which a setting says what it takes.
func (s *Studio) settingField(name, label string) field {
	info := allSettings[slices.IndexFunc(allSettings, func(info settings.Info) bool { return info.Name == name })]
	text, _ := s.live.settings.Get(name)
	own := at("settings")(s.document.values, false)
	key := settingsfile.Key(own, name)
	f := field{ID: name, Label: label, Help: info.Help, Kind: "choice", Value: text, Changed: own[key] != nil, edit: func(values table, value any) error {
		if value == nil {
			delete(at("settings")(values, true), key)
			return nil
		}
		want := s.live.settings
		err := want.Set(name, fmt.Sprint(value))
		s.changeSettings(values, want)
		return err
	}}
	takes := settingrange.Of(info)
	switch takes.Kind {
	case settingrange.Toggle:
		f.Kind, f.Value = "toggle", text == "on"
		return f
	case settingrange.Choice:
		if !slices.Contains(takes.Words, text) { // As when quality is custom.
			takes.Words = append(takes.Words, text)
		}
		return f.among(takes.Words...)
	}
	numbers := func(texts ...string) (all []any) {
		for _, text := range texts {
			x, _ := strconv.ParseFloat(text, 64)
			all = append(all, x)
		}
		return all
	}
	least, most := takes.Min, takes.Max
	f.Kind, f.Value, f.scale = "number", significant(numberOf(numbers(text)[0]), 5), scale{Min: least, Max: most, Step: math.Pow10(int(math.Floor(math.Log10((most - least) / 50))))}
	switch {
	case takes.Kind == settingrange.Color:
		f.Kind, f.Value = "wheel", numbers(strings.Split(text, ",")...)
	case takes.Kind == settingrange.PowerOfTwo:
		f.Kind, f.Value = "choice", text
		for x := least; x <= most; x *= 2 {
			f.Choices = append(f.Choices, fmt.Sprint(x))
		}
	case takes.Kind == settingrange.WholeNumber:
		f.Step = 1
	case most >= 1000 || least > 0 && most >= 100*least:
		f.Min, f.Step = cmp.Or(least, 0.1), 0
	}
	if f.scale = cmp.Or(sliders[name], f.scale); strings.HasSuffix(name, "-nits") {
		f.Unit = "nits"
	}
	if slices.Contains(takes.Words, "auto") {
		if f.Choices, f.Automatic = []string{"auto"}, f.Max; text == "auto" {
			f.Value = text
		}
		if name == "exposure" {
			f.Automatic = s.metered
		}
	}
	return f
}

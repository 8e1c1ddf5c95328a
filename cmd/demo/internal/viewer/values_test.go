package viewer

import (
	"testing"

	"github.com/keel/keel/settings"
)

func TestMenuOffersOnlyWhatEachSettingTakes(t *testing.T) {
	for _, info := range settings.All() {
		all, r := values(info), row{Info: info}
		if len(all) < 2 || len(all) > 250 {
			t.Errorf("%s has %d values", info.Name, len(all))
		}
		for _, value := range append(all, stepped(info, r.part(info.Default), 1), stepped(info, r.part(info.Default), -1)) {
			s := settings.Campaign()
			if err := s.Set(info.Name, value); err != nil {
				t.Error(err)
			} else if got, _ := s.Get(info.Name); r.part(got) != value {
				t.Errorf("%s: %s reads back as %s, so the next step would be lost", info.Name, value, got)
			}
		}
	}
}

func TestSteps(t *testing.T) {
	for _, c := range [][4]string{
		{"bloom", "off", "on", "off"}, {"tonemap", "aces", "aces", "agx"}, {"shadow-size", "1024", "2048", "4096"},
		{"paper-white-nits", "200", "203", "220"}, {"peak-nits", "9000", "10000", "10000"}, {"exposure", "0", "auto", "0"},
		{"exposure", "-0.5", "0", "0.5"}, {"sharpen", "0.2", "0.25", "0.3"}, {"light-strength", "0.9", "1", "1.1"},
		{"budget-ms", "25", "33.333332", "50"}, {"quality", "low", "custom", "low"}, {"lift", "0", "0.01", "0.02"}, {"temperature", "6400", "6500", "6600"},
	} {
		if less, more := stepped(infoOf(c[0]), c[2], -1), stepped(infoOf(c[0]), c[2], 1); less != c[1] || more != c[3] {
			t.Errorf("%v: got %s and %s", c, less, more)
		}
	}
}

package main

import (
	"slices"
	"testing"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/internal/test/apitest"
	"github.com/keel/keel/settings"
)

func TestPromises(t *testing.T) {
	lines := slices.Concat(apitest.Command(rootCommand()),
		apitest.JSON[engine.Stats]("json of --stats:"), apitest.JSON[[]engine.Device]("json of devices:"),
		apitest.JSON[[]listedSetting]("json of settings:"), apitest.JSON[[]settingcost.Cost]("json of settings --measure:"))
	for _, name := range engine.Views() {
		lines = append(lines, "view "+name)
	}
	for _, name := range []string{"campaign", "multiplayer", "classic", "neutral"} {
		if _, err := settings.Preset(name); err == nil {
			lines = append(lines, "preset "+name)
		}
	}
	apitest.Check(t, "../../api/demo.txt", lines)
}

func TestTheManualListsTheFlags(t *testing.T) { apitest.CheckManual(t, rootCommand()) }

package settings

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/internal/base/atomicfile"
)

var update = flag.Bool("update", false, "rewrite docs/reference/settings.md from the table")

const docsIntroduction = `<!-- Generated from the settings.toml files by go generate ./settings. Do not edit. -->

# Settings

Start from a preset, then change settings by name or from a file. Letter case does not matter, and ´true´ and ´false´ stand for ´on´ and ´off´.

´´´sh
demo render --preset multiplayer --settings my.toml --set min-scale=0.7 --out frame.png
´´´

´´´toml
quality = "medium"  # Applies first, wherever it stands.
bloom = false
shadow-size = 4096
´´´

A colour is three numbers, as in ´--set gain=1,0.9,0.8´ or ´gain = [1, 0.9, 0.8]´, or one for all three. In Go, the same settings are the fields of ´settings.Settings´.
`

const costsIntroduction = `Each is what the second value adds to a frame of the [benchmark's workload](benchmarks.md#the-workload), with the other settings as in ´campaign´ and the scale at 1. ´tools/record-costs.sh´ measured them on %s. %s

The settings that are not here choose a look or a policy, and one for something that its scene lacks shows no cost. [´demo settings --measure´](benchmarks.md#the-cost-of-settings) gives the figures for your device and scene.`

func TestDocsAreCurrent(t *testing.T) {
	const path = "../docs/reference/settings.md"
	costs, err := settingcost.Recorded()
	if err != nil {
		t.Fatal(err)
	}
	want := docsPage(costs)
	if *update {
		if err := atomicfile.WriteBytes(path, []byte(want)); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r", "") != want {
		t.Errorf("%s is stale or missing; run go generate ./settings", path)
	}
}

func docsPage(costs map[string]settingcost.Cost) string {
	var page strings.Builder
	page.WriteString(docsIntroduction)
	line := func(cells ...string) { fmt.Fprintf(&page, "| %s |\n", strings.Join(cells, " | ")) }
	section := func(heading, text string, columns ...string) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", heading, text)
		line(columns...)
		line(slices.Repeat([]string{"---"}, len(columns))...)
	}
	code := func(name string) string { return "´" + name + "´" }

	section("All settings", "The defaults are those of ´campaign´.", "Name", "Takes", "Default", "What it does")
	for i, info := range All() {
		if i == 0 || info.Group != table[i-1].group {
			line("**"+info.Group+"**", "", "", "")
		}
		line(code(info.Name), info.Range, info.Default, info.Help)
	}

	if c, ok := costs[qualityName]; ok {
		section("Costs", fmt.Sprintf(costsIntroduction, c.Machine(), settingcost.Legend(c.Repeats)), "Name", "From", "To", "GPU, ms", "CPU, ms", "Memory, MiB", "Scene")
	}
	for _, r := range table {
		if c, ok := costs[r.name]; ok {
			line(code(c.Name), c.Cheapest, c.Costliest, c.GPUMS.String(), c.CPUMS.String(), c.MemoryMiB(), code(c.Workload()))
		} else if r.cost[0] != "" {
			line(code(r.name), r.cost[0], r.cost[1], "not measured", "", "", "")
		}
	}

	section("Presets", "They differ in these settings, and in those that ´quality´ sets.", "Name", "´campaign´", "´multiplayer´", "´classic´", "´neutral´")
	presets := []Settings{Campaign(), Multiplayer(), Classic(), Neutral()}
	for _, r := range table {
		var values []string
		for _, s := range presets {
			values = append(values, r.value.format(&s))
		}
		if differ := len(slices.Compact(slices.Clone(values))) > 1; differ && r.levels[High] == "" {
			line(append([]string{code(r.name)}, values...)...)
		}
	}

	section("Quality levels", "´quality´ sets all of these.", append([]string{"Name"}, qualityNames...)...)
	for _, r := range table {
		if r.levels[High] != "" {
			line(append([]string{code(r.name)}, r.levels[:]...)...)
		}
	}
	return strings.ReplaceAll(page.String(), "´", "`") // A raw string cannot hold a backtick.
}

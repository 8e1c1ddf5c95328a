package benchmarks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// SettingsOptions configures [MeasureSettings]. Its Repeat is zero, or at least 2.
type SettingsOptions struct {
	Setup
	// Only names the settings to measure. Nil means all that have a cost.
	Only []string
	// JSON writes an array of objects in place of a table.
	JSON bool
}

// Validate reports a wrong option, so that a command can tell a wrong call from a failed run.
func (o SettingsOptions) Validate() error {
	var names []string
	for _, info := range (SettingsOptions{}).measured() {
		names = append(names, info.Name)
	}
	for _, name := range o.Only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%q is not a setting with a cost; there are %s", name, strings.Join(names, ", "))
		}
	}
	return o.validate(2) // One repeat would say nothing of the noise.
}

func (o SettingsOptions) measured() []settings.Info {
	return slices.DeleteFunc(settings.All(), func(info settings.Info) bool {
		return info.Cheapest == "" || len(o.Only) > 0 && !slices.Contains(o.Only, info.Name)
	})
}

// MeasureSettings writes what each setting costs in GPU time, CPU time and device memory,
// between its cheapest and costliest values, with the others as in the config and the scale at 1.
// If it is interrupted, it writes the settings so far and returns an error.
func MeasureSettings(ctx context.Context, world *scene.Scene, out io.Writer, o SettingsOptions) (err error) {
	if err := o.Validate(); err != nil {
		return err
	}
	const frames = 1000 // Sets the camera's speed.
	p, err := newPlayer(ctx, world, o.Setup, frames, nil)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, p.close()) }()

	takes, repeats := p.sample(6, 4), cmp.Or(o.Repeat, 4)
	if p.onCPU() {
		takes, repeats = p.sample(1, 3), cmp.Or(o.Repeat, 3)
	}
	infos := o.measured()
	p.progress.Begin(fmt.Sprintf("Measuring %d settings", len(infos)), len(infos))
	var costs []settingcost.Cost
	for i, info := range infos {
		cost := p.settingCost(info, takes, repeats)
		if !p.ok() {
			p.err = fmt.Errorf("measuring %s: %w", info.Name, p.err)
			break
		}
		costs = append(costs, cost)
		p.progress.Reach(i + 1)
	}
	p.progress.End()
	switch {
	case len(costs) == 0:
		return p.err
	case o.JSON:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return cmp.Or(p.err, encoder.Encode(costs))
	}
	return cmp.Or(p.err, writeSettingCosts(out, costs))
}

// settingCost plays the same takes with each value in turn, in the order A B, B A, A B and so on.
// Each repeat gives one difference, from which a slow drift of the device's speed has cancelled.
func (p *player) settingCost(info settings.Info, takes []take, repeats int) settingcost.Cost {
	var gpu, cpu [2][]float64
	var memory [2]int64
	for turn := range 2 * repeats {
		side := (turn + 1) / 2 % 2
		s := p.config.Settings
		s.Scale = 1
		p.fail(s.Set(info.Name, [...]string{info.Cheapest, info.Costliest}[side]))
		p.use(s)
		frames := p.play(takes...)
		if !p.ok() {
			return settingcost.Cost{}
		}
		gpu[side] = append(gpu[side], report.Mean(report.Series(frames, gpuMS)))
		cpu[side] = append(cpu[side], report.Median(report.Series(frames, cpuMS))) // The system's scheduler adds outliers.
		memory[side] = int64(frames[len(frames)-1].DeviceBytes)
	}
	device := p.renderer.Device()
	return settingcost.Cost{
		Name: info.Name, Cheapest: info.Cheapest, Costliest: info.Costliest,
		Device: device.Name, Driver: device.Driver, Output: [2]int{p.config.Width, p.config.Height},
		Scene: p.world.Name, With: changed(p.config.Settings), Repeats: repeats,
		CheapestGPUMS: report.Mean(gpu[0]), CostliestGPUMS: report.Mean(gpu[1]),
		GPUMS: difference(gpu), CPUMS: difference(cpu), MemoryBytes: memory[1] - memory[0],
	}
}

// changed lists the settings that are not the campaign preset's.
func changed(s settings.Settings) string {
	var list []string
	for _, info := range settings.All() {
		if value, _ := s.Get(info.Name); value != info.Default {
			list = append(list, info.Name+"="+value)
		}
	}
	return strings.Join(list, " ")
}

func difference(sides [2][]float64) settingcost.Estimate {
	differences := slices.Clone(sides[1])
	for i := range differences {
		differences[i] -= sides[0][i]
	}
	return report.Estimated(differences)
}

func writeSettingCosts(w io.Writer, costs []settingcost.Cost) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s.\n%s\n\n", costs[0].Machine(), settingcost.Legend(costs[0].Repeats))
	fmt.Fprintln(table, "SETTING\tFROM\tTO\tFRAME, MS\tGPU, MS\tCPU, MS\tMEMORY, MIB")
	for _, c := range costs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.2f to %.2f\t%s\t%s\t%s\n", c.Name, c.Cheapest, c.Costliest,
			c.CheapestGPUMS, c.CostliestGPUMS, c.GPUMS, c.CPUMS, c.MemoryMiB())
	}
	return table.Flush()
}

// Package settingsfile writes settings into a user's settings file or stage.
package settingsfile

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/settings"
)

const quality = "quality"

// Differences returns the new values, by name. Quality is not among them, since it only stands for others.
func Differences(from, to settings.Settings) map[string]string {
	changed := map[string]string{}
	for _, info := range settings.All() {
		if value := get(to, info.Name); value != get(from, info.Name) && info.Name != quality {
			changed[info.Name] = value
		}
	}
	return changed
}

// Save writes values into a settings file, or into a stage's [settings] and with its lut, unless that is
// empty. It makes the file if need be, and keeps its other lines.
func Save(path string, inStage bool, values map[string]string, lut string) error {
	file, err := tomlfile.Open(path)
	if err != nil {
		return err
	}
	root := maps.Clone(file.Values)
	table := root
	if inStage && len(values) > 0 {
		existing, isTable := root["settings"].(tomlfile.Table)
		if !isTable && root["settings"] != nil {
			return fmt.Errorf("%s: settings is not a section", path)
		}
		table = tomlfile.Table{}
		maps.Copy(table, existing)
		root["settings"] = table
	}
	for name, value := range values {
		table[Key(table, name)] = typed(value)
	}
	if lut != "" {
		root["lut"] = lut
	}
	_, err = file.Save(root)
	return err
}

// Changed returns a copy of a table of settings, in which those that differ between before and after have
// the latter's values. A new level of quality is written as that, and not as all that it sets.
func Changed(table tomlfile.Table, before, after settings.Settings) tomlfile.Table {
	changed := tomlfile.Table{}
	maps.Copy(changed, table)
	leveled := before
	if level := get(after, quality); level != get(before, quality) && level != "custom" {
		_ = leveled.Set(quality, level) // It came from Get.
		changed[Key(table, quality)] = level
	}
	for _, info := range settings.All() {
		key, value := Key(table, info.Name), get(after, info.Name)
		if info.Name != quality && (value != get(leveled, info.Name) || table[key] != nil && value != get(before, info.Name)) {
			changed[key] = typed(value)
		}
	}
	return changed
}

// Key returns a setting's name as a table spells it, if it has it.
func Key(table tomlfile.Table, name string) string {
	for key := range table {
		if strings.EqualFold(strings.TrimSpace(key), name) {
			return key
		}
	}
	return name
}

func get(s settings.Settings, name string) string {
	value, _ := s.Get(name) // The names come from the list.
	return value
}

// typed returns a setting's value as a person would write it.
func typed(value string) any {
	if n, err := strconv.ParseFloat(value, 64); err == nil {
		return n
	}
	if channels := strings.Split(value, ","); len(channels) == 3 {
		return []any{typed(channels[0]), typed(channels[1]), typed(channels[2])}
	}
	if value == "on" || value == "off" {
		return value == "on"
	}
	return value
}

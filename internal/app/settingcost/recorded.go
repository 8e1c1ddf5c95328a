package settingcost

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
)

// Each file is the output of one command of tools/record-costs.sh.
//
//go:embed recorded
var recorded embed.FS

// Recorded returns the costs on the reference GPU, by the setting's name.
func Recorded() (map[string]Cost, error) { return read(recorded) }

// read lets a later file overrule an earlier one, whose scene may lack what a setting is for.
func read(files fs.FS) (map[string]Cost, error) {
	names, err := fs.Glob(files, "recorded/*.json")
	byName := map[string]Cost{}
	for _, name := range names {
		var costs []Cost
		data, err := fs.ReadFile(files, name)
		if err == nil {
			err = json.Unmarshal(data, &costs)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, c := range costs {
			byName[c.Name] = c
		}
	}
	return byName, err
}

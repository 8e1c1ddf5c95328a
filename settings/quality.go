package settings

import (
	"slices"

	"github.com/keel/keel/internal/base/suggest"
)

// custom is what quality reads as when the group matches no level. Setting it changes
// nothing, so that a listing of all the settings can be loaded again.
const custom = "custom"

var qualityNames = []string{"low", "medium", "high", "ultra"}

func quality(field func(*Settings) *Quality) value {
	return choice[Quality]{qualityNames, []Quality{Low, Medium, High, Ultra}, field}
}

// qualityGroup has no field of its own: it stands for the rows that have levels.
type qualityGroup struct{}

func (qualityGroup) parse(s *Settings, text string) error {
	if level := slices.Index(qualityNames, text); level >= 0 {
		s.setQuality(Quality(level))
	} else if text != custom {
		return errNotAccepted
	}
	return nil
}

func (qualityGroup) format(s *Settings) string {
	for level, name := range qualityNames {
		same := *s
		if same.setQuality(Quality(level)); same == *s {
			return name
		}
	}
	return custom
}

func (qualityGroup) valid(*Settings) bool { return true }
func (qualityGroup) accepts() string      { return suggest.Either("%s", qualityNames) }

func (s *Settings) setQuality(level Quality) {
	for _, r := range table {
		if text := r.levels[level]; text != "" {
			_ = r.value.parse(s, text) // A test parses every value in the table.
		}
	}
}

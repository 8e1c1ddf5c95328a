package settings

import (
	"fmt"
	"sync"
)

// Info describes one setting. Its values are text that [Settings.Set] accepts.
type Info struct {
	Name string `json:"name"`
	// Group is the heading under which a menu shows it.
	Group string `json:"group"`
	// Range says in words which values the setting takes. That of a colour starts with
	// "an RGB colour", and its values are three numbers with commas between them.
	Range string `json:"range"`
	// Default is its value in [Campaign].
	Default string `json:"default"`
	// Help is one sentence.
	Help string `json:"help"`
	// Cheapest and Costliest are the values between which its cost is measured.
	// They are empty for a setting that has no cost.
	Cheapest  string `json:"cheapest,omitempty"`
	Costliest string `json:"costliest,omitempty"`
}

// All lists the settings, group by group.
func All() []Info {
	defaults := Campaign()
	all := make([]Info, len(table))
	for i, r := range table {
		all[i] = Info{
			Name: r.name, Group: r.group, Range: r.value.accepts(), Default: r.value.format(&defaults), Help: r.help,
			Cheapest: r.cost[0], Costliest: r.cost[1],
		}
	}
	return all
}

// Get returns a setting's value, as text that [Settings.Set] accepts.
func (s Settings) Get(name string) (string, error) {
	r, err := lookUp(name)
	if err != nil {
		return "", err
	}
	return r.value.format(&s), nil
}

// Set changes one setting, or nothing if it returns an error. Letter case does not matter.
// Rules between settings are left to [Settings.Validate], so that they may be set in any order.
func (s *Settings) Set(name, value string) error {
	r, err := lookUp(name)
	if err != nil {
		return err
	}
	changed := *s
	err = r.value.parse(&changed, canonical(value))
	if err == nil && !r.value.valid(&changed) {
		err = errNotAccepted
	}
	if err != nil {
		return r.refuse(value, err)
	}
	*s = changed
	return nil
}

// validating spares Validate an allocation: a pointer handed to the table's
// functions escapes, so it must already be off the stack.
var validating struct {
	sync.Mutex
	settings Settings
}

// Validate reports the first setting that is out of range or contradicts another.
// It allocates nothing unless there is one, so it may be called every frame.
func (s Settings) Validate() error {
	validating.Lock()
	defer validating.Unlock()
	validating.settings = s
	for i := range table {
		if r := &table[i]; !r.value.valid(&validating.settings) {
			return r.refuse(r.value.format(&validating.settings), errNotAccepted)
		}
	}
	return s.validateNits()
}

func (s Settings) validateNits() error {
	if s.PeakNits < s.PaperWhiteNits {
		return fmt.Errorf("%s %v is below %s %v; raise the one or lower the other",
			peakName, s.PeakNits, paperWhiteName, s.PaperWhiteNits)
	}
	return nil
}

func (r *row) refuse(text string, cause error) error {
	return fmt.Errorf("%s: %q %w; it takes %s", r.name, text, cause, r.value.accepts())
}

package settings

import (
	"fmt"
	"strings"

	"github.com/keel/keel/internal/base/suggest"
)

func canonical(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func lookUp(name string) (*row, error) {
	key := canonical(name)
	for i := range table {
		if table[i].name == key {
			return &table[i], nil
		}
	}
	names := make([]string, len(table))
	for i, r := range table {
		names[i] = r.name
	}
	if guess := suggest.Name(key, names); guess != "" {
		return nil, fmt.Errorf("there is no setting %.60q; did you mean %q?", name, guess)
	}
	return nil, fmt.Errorf("there is no setting %.60q", name)
}

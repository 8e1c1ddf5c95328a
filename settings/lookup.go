package settings

import (
	"fmt"
	"math"
	"strings"
)

func canonical(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func lookUp(name string) (*row, error) {
	key := canonical(name)
	for i := range table {
		if table[i].name == key {
			return &table[i], nil
		}
	}
	if guess := nearestName(key); guess != "" {
		return nil, fmt.Errorf("there is no setting %q; did you mean %q?", name, guess)
	}
	return nil, fmt.Errorf("there is no setting %q", name)
}

// nearestName finds the name that key misspells or is a part of. It is empty when none is
// close: "fog" is not a slip for "hud".
func nearestName(key string) string {
	nearest, least := "", math.MaxInt
	for _, r := range table {
		edits := editDistance(key, r.name)
		related := len(key) >= 3 && (strings.Contains(r.name, key) || strings.Contains(key, r.name))
		if edits < least && (related || edits <= (len(key)+1)/3) {
			nearest, least = r.name, edits
		}
	}
	return nearest
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours from a to b.
func editDistance(a, b string) int {
	older, above, here := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range here {
		here[j] = j
	}
	for i := range len(a) {
		older, above, here = above, here, older
		here[0] = i + 1
		for j := range len(b) {
			edits := above[j]
			if a[i] != b[j] {
				edits = 1 + min(above[j], above[j+1], here[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				edits = min(edits, older[j-1]+1)
			}
			here[j+1] = edits
		}
	}
	return here[len(b)]
}

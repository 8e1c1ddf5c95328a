// Package suggest finds the name that a user meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"
)

// longest is how much of a word is compared: a whole file may be one.
const longest = 256

// Name returns the one of names that word misspells or is a part of, whatever their case.
// It is empty when none is close: "fog" is not a slip for "hud".
func Name(word string, names []string) string {
	word = strings.ToLower(word)
	for _, name := range Sorted(word, names) {
		lower := strings.ToLower(name)
		related := min(len(word), len(lower)) >= 3 && (strings.Contains(lower, word) || strings.Contains(word, lower))
		if related || editDistance(word, lower) <= (min(len(word), longest)+1)/3 {
			return name
		}
	}
	return ""
}

// Sorted returns names with those most like word first. Equals keep their order.
func Sorted(word string, names []string) []string {
	word = strings.ToLower(word[:min(len(word), longest)])
	edits := make(map[string]int, len(names))
	for _, name := range names {
		edits[name] = editDistance(word, strings.ToLower(name))
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return edits[a] - edits[b] })
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours from a to b.
func editDistance(a, b string) int {
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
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

// Either returns "a, b or c", with each choice in the given format.
func Either[T any](format string, choices []T) (text string) {
	for i, choice := range choices {
		if i > 0 && i == len(choices)-1 {
			text += " or "
		} else if i > 0 {
			text += ", "
		}
		text += fmt.Sprintf(format, choice)
	}
	return text
}

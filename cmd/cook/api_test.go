package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/apitest"
)

func TestPromises(t *testing.T) {
	onlyInTests := func(line string) bool { return strings.HasPrefix(line, "cook echo") }
	apitest.Check(t, "../../api/cook.txt", slices.DeleteFunc(apitest.Command(rootCommand()), onlyInTests))
}

func TestTheManualListsTheFlags(t *testing.T) {
	root := rootCommand()
	onlyInTests, _, _ := root.Find([]string{"echo"})
	root.RemoveCommand(onlyInTests)
	apitest.CheckManual(t, root)
}

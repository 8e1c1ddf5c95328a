package apitest

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keel/keel/internal/base/atomicfile"
)

var updateManual = flag.Bool("update-manual", false, "rewrite the command's page in docs/reference")

// CheckManual holds a command's page of the manual to its help. It is for a test in the command's own folder.
func CheckManual(t testing.TB, root *cobra.Command) {
	path, want := "../../docs/reference/"+root.Name()+".md", manualPage(root)
	if *updateManual {
		if err := atomicfile.WriteBytes(path, []byte(want)); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r", "") != want {
		t.Errorf("%s is stale or missing; run go generate ./cmd/%s", path, root.Name())
	}
}

func manualPage(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from the command's help by go generate ./cmd/%s. Do not edit. -->\n\n# `%[1]s`\n\n%s\n", root.Name(), root.Long)
	for _, c := range root.Commands() {
		fmt.Fprintf(&page, "\n## `%s`\n\n```text\n%s %s\n```\n\n%s\n", c.CommandPath(), root.Name(), c.Use, cmp.Or(c.Long, c.Short+"."))
		if c.HasFlags() {
			page.WriteString("\n| Flag | Meaning |\n| --- | --- |\n")
		}
		c.Flags().VisitAll(func(f *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(f)
			if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
				usage += " (default: " + f.DefValue + ")"
			}
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.TrimSpace("--"+f.Name+" "+value), usage)
		})
	}
	return page.String()
}

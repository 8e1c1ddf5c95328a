package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// additive are the flags whose values a user could expect to add up. For the rest, such as --size,
// the last one counts, so that a script can override its own.
var additive = []string{"lut", "settings", "keys", "sun", "lighting", "out", "stats", "trace"}

// refuseRepeats makes a second value an error for those that hold only one, in a command and
// those below it. Package pflag would drop the first.
func refuseRepeats(c *cobra.Command) {
	c.Flags().VisitAll(func(f *pflag.Flag) {
		if _, isList := f.Value.(pflag.SliceValue); !isList && slices.Contains(additive, f.Name) {
			f.Value = &singleValue{Value: f.Value, flag: f}
		}
	})
	for _, sub := range c.Commands() {
		refuseRepeats(sub)
	}
}

type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v *singleValue) Set(text string) error {
	first := v.String()
	if err := v.Value.Set(text); err != nil || !v.flag.Changed || v.String() == first {
		return err
	}
	return fmt.Errorf("it takes one value, and was already given %q; leave one out", first)
}

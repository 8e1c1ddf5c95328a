package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseRepeats makes a second value an error for every flag that holds only one, in a command and
// those below it. Package pflag would drop the first.
func refuseRepeats(c *cobra.Command) {
	c.Flags().VisitAll(func(f *pflag.Flag) {
		if _, isList := f.Value.(pflag.SliceValue); !isList {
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

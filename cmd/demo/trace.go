package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/atomicfile"
)

// registerTrace adds --trace, and wraps the command in the writing of that file. A run that fails
// after it has drawn, such as a benchmark that misses its gate, still leaves its trace.
func (f *rendererFlags) registerTrace(c *cobra.Command) {
	c.Flags().StringVar(&f.tracePath, "trace", "", "record CPU and GPU work in a JSON `FILE` that Perfetto opens")
	run := c.RunE
	c.RunE = func(c *cobra.Command, args []string) (failure error) {
		if f.tracePath == "" {
			return run(c, args)
		}
		if err := f.checkOutputs(nil); err != nil {
			return err
		}
		err := atomicfile.Write(f.tracePath, func(w io.Writer) error {
			const shorterThanAFrame = 1000
			out := &counter{Writer: w}
			f.trace = engine.NewTrace(out)
			failure = run(c, args)
			if err := f.trace.Close(); err != nil || out.bytes > shorterThanAFrame {
				return err
			}
			return failure
		})
		return cmp.Or(failure, err)
	}
}

type counter struct {
	io.Writer
	bytes int
}

func (c *counter) Write(data []byte) (int, error) {
	c.bytes += len(data)
	return c.Writer.Write(data)
}

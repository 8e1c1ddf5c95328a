// Package progress shows how far a long job has come.
package progress

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Bar is a bar on a terminal, and elsewhere a line for each stage, so that logs stay short.
// A failure to show it is no reason to lose a run.
type Bar struct {
	// Out is where it shows. Nil means nowhere.
	Out io.Writer
	bar *progressbar.ProgressBar
}

// Begin ends the last stage, and starts one of so many steps.
func (p *Bar) Begin(stage string, steps int) {
	p.End()
	if file, ok := p.Out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(stage), progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	} else if p.Out != nil {
		fmt.Fprintln(p.Out, stage)
	}
}

// Reach says how many steps are done.
func (p *Bar) Reach(step int) {
	if p.bar != nil {
		_ = p.bar.Set(step)
	}
}

// End takes the bar off the terminal.
func (p *Bar) End() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}

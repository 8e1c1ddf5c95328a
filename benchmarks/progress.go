package benchmarks

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on a terminal, and elsewhere a line for each stage, so that logs stay short.
// A failure to show it is no reason to lose a run.
type progress struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

func (p *progress) begin(stage string, steps int) {
	p.end()
	if file, ok := p.out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(stage), progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	} else if p.out != nil {
		fmt.Fprintln(p.out, stage)
	}
}

func (p *progress) reach(step int) {
	if p.bar != nil {
		_ = p.bar.Set(step)
	}
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}

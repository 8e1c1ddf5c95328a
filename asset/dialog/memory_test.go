package dialog

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/keel/keel/asset/cook"
)

// BenchmarkMemory has espeak-ng say 20 lines for each of 10 events of 10 characters. Then three
// speakers of each talk without a break for a minute. Run it with -benchtime 1x.
func BenchmarkMemory(b *testing.B) {
	in, out := b.TempDir(), b.TempDir()
	words := strings.Fields("they are coming over the east wall so keep your heads down and hold this line")
	var text strings.Builder
	for c := range 10 {
		fmt.Fprintf(&text, "[[character]]\nname = 'c%d'\n", c)
		for n := range 200 {
			name, line := fmt.Sprintf("%d-%d.wav", c, n), fmt.Sprint(n, ", ", strings.Join(words[n%5:][:1+(n*n+c)%11], " "))
			if output, err := exec.Command("espeak-ng", "-p", fmt.Sprint(10*c), "-w", filepath.Join(in, name), line).CombinedOutput(); err != nil {
				b.Fatalf("espeak-ng: %v %s", err, output)
			}
			fmt.Fprintf(&text, "[[character.line]]\nevent = 'e%d'\nwav = %q\nsubtitle = %q\n", n/20, name, line)
		}
	}
	must(b, os.WriteFile(filepath.Join(in, "cast.toml"), []byte(text.String()), 0o666))
	_, err := cook.Options{Helpers: []cook.Helper{Helper()}}.Run(b.Context(), in, out)
	must(b, err)
	all := float64(bankBytes(inMemory(b, out)))
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		live() // Pools take two collections to empty.
		before, peak, frames := live(), 0.0, 0
		m := open(b, os.DirFS(out))
		chatter(b, m, 10, 3, time.Minute, func() {
			if frames++; frames%5 == 0 {
				peak = max(peak, live()-before)
			}
		})
		b.ReportMetric(all/1e6, "all-MB")
		b.ReportMetric(float64(m.Stats().PeakBytes)/1e6, "peak-banks-MB")
		b.ReportMetric(peak/1e6, "peak-heap-MB")
		b.ReportMetric(float64(m.Stats().Loads), "loads")
	}
}

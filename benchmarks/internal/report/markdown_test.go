package report

import (
	"strings"
	"testing"
)

func TestMarkdownShowsTextAsItIs(t *testing.T) {
	for text, want := range map[string]string{
		"hall.glb rose: +5% (a, b)":     "hall.glb rose: +5% (a, b)",
		"a|b\n\n# c":                    `a\|b \# c`,
		"<b>*x*</b> &amp; `y` $z$ ~w~":  "\\<b\\>\\*x\\*\\</b\\> \\&amp; \\`y\\` \\$z\\$ \\~w\\~",
		`![a](b) C:\a_b\`:               `!\[a\](b) C\:\\a\_b\\`,
		"http://a.test www.a.test :ok:": `http\:\//a.test www\.a.test \:ok:`,
		"- item":                        `\- item`,
		"1. item":                       `1\. item`,
	} {
		if got := plainMarkdown(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestMarkdownKeepsItsTablesWhole(t *testing.T) {
	const name = "a|b\n<c>"
	r := madeUp(3)
	r.Cost = costOf(9, 7, 2, 0.004)
	r.Workload.Scene, r.Workload.Shots[0].Name, r.Device, r.Cost.Passes[0].Name = name, name, name, name
	r.Judge(madeUp(3), Limits{MaxRegression: new(5.0)})
	var out strings.Builder
	if err := (view{Report: r}).writeMarkdown(&out); err != nil {
		t.Fatal(err)
	}
	var cells, tables int
	for line := range strings.Lines(out.String()) {
		n := strings.Count(strings.ReplaceAll(line, `\|`, ""), "|")
		if cells == 0 && n > 0 {
			tables++
		} else if n != cells && line != "\n" || strings.Contains(line, "<c>") {
			t.Errorf("this line is not as the one before: %q", line)
		}
		cells = n
	}
	for _, want := range []string{"### Held 100 fps\n", "**The gate failed: ", "| GPU at scale 1, ms | 8.000 | 9.000 | +12.5% | "} {
		if !strings.Contains(out.String(), want) || tables != 4 {
			t.Fatalf("want 4 tables and %q in:\n%s", want, &out)
		}
	}
}

package graph

import (
	"encoding/xml"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type picture struct {
	XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
	Width   int      `xml:"width,attr"`
	Height  int      `xml:"height,attr"`
	Texts   []string `xml:"text"`
	Arrows  []struct {
		Dashes int `xml:"stroke-dasharray,attr"`
	} `xml:"path"`
}

func draw(t rapid.TB, p *Plan) (svg picture) {
	if err := xml.Unmarshal(p.SVG(), &svg); err != nil || svg.Width <= 0 || svg.Height <= 0 {
		t.Fatalf("%v\n%s", err, p.SVG())
	}
	return svg
}

func TestSVGShowsEveryStepTargetAndWait(t *testing.T) {
	draw(t, compile(t, &Graph{}, true))
	forRandomGraphs(t, 1, func(t *rapid.T, g *Graph) {
		p := compile(t, g, true)
		svg := draw(t, p)
		var names []string
		var wantDashed, dashed []bool
		for _, s := range p.steps {
			if names = append(names, s.name); s.wait != nil {
				wantDashed = append(wantDashed, s.wait.framesAgo > 0)
			}
		}
		for _, target := range p.Targets() {
			names = append(names, target.Name)
		}
		for _, name := range names {
			if !slices.Contains(svg.Texts, name) {
				t.Errorf("%s is missing", name)
			}
		}
		for _, arrow := range svg.Arrows {
			dashed = append(dashed, arrow.Dashes > 0)
		}
		if !slices.Equal(dashed, wantDashed) {
			t.Errorf("which arrows are dashed: %v, want %v", dashed, wantDashed)
		}
	})
}

func TestSVGEscapesNames(t *testing.T) {
	const name = `</text><b a="%d">&amp;`
	g := &Graph{}
	show(g, filter(g, name, Main))
	texts := slices.DeleteFunc(draw(t, compile(t, g, true)).Texts, func(text string) bool { return text != name })
	if len(texts) != 3 {
		t.Errorf("the name appears %d times, want once in each of 3 charts", len(texts))
	}
}

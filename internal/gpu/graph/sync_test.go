package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keel/keel/internal/gpu"
)

func compile(t rapid.TB, g *Graph, async bool) *Plan {
	t.Helper()
	p, err := g.Compile(fakeHardware{}, async)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// forRandomGraphs runs several rounds, since one of rapid's is only a hundred graphs.
func forRandomGraphs(t *testing.T, rounds int, property func(*rapid.T, *Graph)) {
	for range rounds {
		rapid.Check(t, func(t *rapid.T) { property(t, randomGraph(t)) })
	}
}

func TestRandomGraphsHaveNoHazards(t *testing.T) {
	seen := map[string]bool{}
	forRandomGraphs(t, 10, func(t *rapid.T, g *Graph) {
		for _, async := range []bool{true, false} {
			p := compile(t, g, async)
			if err := check(p); err != nil {
				t.Fatalf("async %v: %v\n%s", async, err, listing(p))
			}
			for _, s := range p.steps {
				if !async && (s.queue != Main || s.wait != nil) {
					t.Fatalf("%s needs a second queue", s.name)
				}
				for _, b := range s.barriers {
					seen["a barrier for some levels"] = seen["a barrier for some levels"] || b.part.Levels > 0
					seen["a barrier for some layers"] = seen["a barrier for some layers"] || b.part.Layers > 0
				}
				if s.accesses[0].usage == 0 {
					seen["a release"] = true
				}
				if s.wait != nil {
					seen[fmt.Sprintf("%v waits for %d frames ago", s.queue, s.wait.framesAgo)] = true
				}
			}
			if m := p.Memory(); async && m.Transient < m.Unaliased {
				seen["aliasing"] = true
			}
		}
	})
	for _, want := range []string{
		"a barrier for some levels", "a barrier for some layers", "a release",
		"aliasing", "graphics waits for 0 frames ago", "compute waits for 0 frames ago",
		"graphics waits for 1 frames ago", "compute waits for 1 frames ago",
	} {
		if !seen[want] {
			t.Errorf("no random graph had this: %s", want)
		}
	}
}

func TestAHandleIsRefusedExactlyWhenItsPartIsOverwrittenOrUnwritten(t *testing.T) {
	seen := map[string]bool{}
	for range 3 {
		rapid.Check(t, func(t *rapid.T) {
			a := declareRandomly(t)
			s := a.choose(rapid.SampledFrom(a.assets).Draw(t, "asset"), false, false)
			version := rapid.SampledFrom(s.versions).Draw(t, "version")
			a.graph.Compute("late", noShader, Main).use(s.in(version).handle, gpu.Sampled, false)
			want := "<nil>"
			if !s.readable() {
				want = "before anything writes it"
			} else if !s.current(version) {
				want = "has been overwritten"
			}
			if seen[want] = true; !strings.Contains(fmt.Sprint(a.graph.err), want) {
				t.Fatalf("got %v, want %q", a.graph.err, want)
			}
		})
	}
	if len(seen) != 3 {
		t.Errorf("the only outcomes were %v", seen)
	}
}

// listing is a plan as text, for a failure's report.
func listing(p *Plan) string {
	var b strings.Builder
	for i, s := range p.steps {
		fmt.Fprintf(&b, "%d: %s on %v, waits %+v\n", i, s.name, s.queue, s.wait)
		for _, barrier := range s.barriers {
			fmt.Fprintf(&b, "\tbarrier for %s: %#x\n", p.placements[barrier.resource].name, barrier)
		}
		for _, a := range s.accesses {
			at := p.placements[a.index()]
			fmt.Fprintf(&b, "\tuses %s at %d: %+v\n", at.name, at.offset, a)
		}
	}
	return b.String()
}

// smallFrame is a deferred renderer in miniature. Its plan has no barrier or wait to spare.
func smallFrame() *Graph {
	g, size := &Graph{}, Size{Width: 16, Height: 16}
	geometry := g.Raster("geometry")
	geometry.Record(recordNothing)
	normals := geometry.Draw(g.Image("normals", gpu.RGBA8, size, Transient), gpu.Clear)

	shadows := g.Raster("shadows")
	shadows.Record(recordNothing)
	atlas := shadows.Draw(g.Image("atlas", gpu.D32F, size, Persistent), gpu.Keep)

	classify := g.Compute("classify", noShader, Async)
	classify.Over(size)
	classify.Sample(normals)
	tiles := classify.CreateBuffer("tiles", 64)

	ssao := g.Compute("ssao", noShader, Async)
	ssao.Read(tiles)
	ao := ssao.Create("ao", gpu.RGBA8, size)

	lighting := g.Compute("lighting", noShader, Main)
	lighting.Sample(ao, atlas)
	color := lighting.Create("color", gpu.RGBA8, size)

	previous, current := g.ImageHistory("resolved", gpu.RGBA8, size)
	taa := g.Compute("taa", noShader, Main)
	taa.Sample(color, previous)
	current = taa.Write(current)

	present := g.Compute("present", noShader, Async)
	present.Sample(current)
	g.Output(present.Modify(g.Image("screen", gpu.RGBA8, size, Persistent)))
	return g
}

// mutate calls try with each copy of a plan that has one step changed.
func mutate(p *Plan, try func(what string, original step, mutant *Plan)) {
	for i, s := range p.steps {
		with := func(what string, change func(*step)) {
			mutant := *p
			mutant.steps = slices.Clone(p.steps)
			mutant.steps[i].barriers = slices.Clone(s.barriers)
			change(&mutant.steps[i])
			try(what, s, &mutant)
		}
		if s.wait != nil {
			with(fmt.Sprintf("the wait for %d frames ago", s.wait.framesAgo), func(s *step) { s.wait = nil })
		}
		if s.signals {
			with("the signal", func(s *step) { s.signals = false })
		}
		for j, b := range s.barriers {
			what := "the barrier for "
			if b.from != b.to && b.from != gpu.Undefined {
				what = "the change of layout for "
			}
			with(what+p.placements[b.resource].name, func(s *step) { s.barriers = slices.Delete(s.barriers, j, j+1) })
		}
	}
}

func TestCheckerFailsWithoutAnyOneBarrierOrWait(t *testing.T) {
	for _, async := range []bool{true, false} {
		p := compile(t, smallFrame(), async)
		if err := check(p); err != nil {
			t.Fatal(err)
		}
		mutants := 0
		mutate(p, func(what string, s step, mutant *Plan) {
			if mutants++; check(mutant) == nil {
				t.Errorf("async %v: %s passes without %s", async, s.name, what)
			}
		})
		if mutants < len(p.steps) {
			t.Errorf("only %d mutants", mutants)
		}
	}
}

// A random plan may have a barrier that others make needless, but never one of these.
func TestCheckerFailsRandomPlansWithoutAWaitOrAChangeOfLayout(t *testing.T) {
	forRandomGraphs(t, 1, func(t *rapid.T, g *Graph) {
		p := compile(t, g, true)
		mutate(p, func(what string, s step, mutant *Plan) {
			needed := what == "the wait for 0 frames ago" || what == "the signal" || strings.HasPrefix(what, "the change of layout")
			if needed && check(mutant) == nil {
				t.Fatalf("%s passes without %s\n%s", s.name, what, listing(p))
			}
		})
	})
}

func TestCheckerNamesSubtlerFaults(t *testing.T) {
	const classify, ssao, lighting, taa = 2, 3, 4, 5
	barrierFor := func(p *Plan, step int, name string) *barrier {
		barriers := p.steps[step].barriers
		return &barriers[slices.IndexFunc(barriers, func(b barrier) bool { return p.placements[b.resource].name == name })]
	}
	for _, c := range []struct {
		fault string
		apply func(*Plan)
		want  string
	}{
		{"a write is not flushed", func(p *Plan) { barrierFor(p, ssao, "tiles").before.Access = 0 }, "may not see"},
		{"a read is not served", func(p *Plan) { barrierFor(p, ssao, "tiles").after.Access = readUniform }, "may not see"},
		{"the wrong stage is awaited", func(p *Plan) { barrierFor(p, ssao, "tiles").before.Stages = stageTransfer }, "may not see"},
		{"a change of layout leaves its wait", func(p *Plan) { barrierFor(p, classify, "normals").before.Stages = 0 }, "may run before"},
		{"a stage is foreign to its queue", func(p *Plan) { barrierFor(p, classify, "normals").before.Stages |= stageColor }, "queue lacks"},
		{"contents are discarded", func(p *Plan) { barrierFor(p, taa, "color").from = layoutUndefined }, "color holds"},
		{"the old layout is wrong", func(p *Plan) { barrierFor(p, taa, "color").from = layoutColor }, "cannot go from"},
		{"a wait is for the last frame", func(p *Plan) { p.steps[lighting].wait.framesAgo = 1 }, "may run before"},
		{"two queues wait for each other", func(p *Plan) { p.steps[classify].wait.step = taa }, "deadlock"},
		{"live resources share memory", func(p *Plan) {
			for i := range p.placements {
				p.placements[i].offset = 0
			}
		}, "holds"},
	} {
		p := compile(t, smallFrame(), true)
		c.apply(p)
		if err := check(p); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.fault, err, c.want)
		}
	}
}

// roomyHardware gives every resource a memory type of its own, so that none can share.
type roomyHardware struct{ types uint32 }

func (h *roomyHardware) ImageNeeds(gpu.ImageDesc) (gpu.Needs, error) {
	return h.BufferNeeds(gpu.BufferDesc{})
}

func (h *roomyHardware) BufferNeeds(gpu.BufferDesc) (gpu.Needs, error) {
	h.types++
	return gpu.Needs{Size: 1, Align: 1, Type: h.types}, nil
}

func waitsWithinAFrame(p *Plan) (waits [][2]int) {
	for i, s := range p.steps {
		if s.wait != nil && s.wait.framesAgo == 0 {
			waits = append(waits, [2]int{i, s.wait.step})
		}
	}
	return waits
}

func checkThatAliasingAddsNoWait(t rapid.TB, g *Graph) {
	unaliased, err := g.Compile(&roomyHardware{}, true)
	if err != nil {
		t.Fatal(err)
	}
	p := compile(t, g, true)
	if got, want := waitsWithinAFrame(p), waitsWithinAFrame(unaliased); !slices.Equal(got, want) {
		t.Fatalf("the waits are %v, and %v without aliasing\n%s", got, want, listing(p))
	}
}

func TestAliasingAddsNoWaitWithinAFrame(t *testing.T) {
	forRandomGraphs(t, 10, func(t *rapid.T, g *Graph) { checkThatAliasingAddsNoWait(t, g) })
}

// The table never changes its layout, so nothing orders its two readers.
func TestAliasingDoesNotCountOnReadsForOrder(t *testing.T) {
	g, size := &Graph{}, Size{Width: 8, Height: 8}
	table := g.Image("table", gpu.RGBA8, size, Persistent)
	first := g.Compute("first", noShader, Main)
	scratch := first.Create("scratch", gpu.RGBA8, size)
	second := g.Compute("second", noShader, Main)
	second.Sample(scratch, table)
	g.Output(second.Write(g.Image("left", gpu.RGBA8, size, Persistent)))

	third := g.Compute("third", noShader, Async)
	third.Sample(table)
	scratch = third.Create("more scratch", gpu.RGBA8, size)
	fourth := g.Compute("fourth", noShader, Async)
	fourth.Sample(scratch)
	g.Output(fourth.Write(g.Image("right", gpu.RGBA8, size, Persistent)))
	checkThatAliasingAddsNoWait(t, g)
}

// If either half of the table changed its layout in an early frame, the queues would exchange
// waits in that frame alone, and the buffer would seem to need no barrier in the next.
func TestAPlanDoesNotCountOnWaitsThatOnlyEarlyFramesHave(t *testing.T) {
	g := &Graph{}
	table, _ := g.ImageHistory("table", gpu.RGBA8, square)
	constants := upload(g, new(float32))
	p := g.Compute("on main", noShader, Main)
	p.Uniform(constants)
	p.Sample(table)
	left := p.Create("left", gpu.RGBA8, square)
	show(g, left, filter(g, "on async", Async, table))
	plan, err := g.Compile(&roomyHardware{}, true)
	if err == nil {
		err = check(plan)
	}
	if err != nil {
		t.Error(err)
	}
}

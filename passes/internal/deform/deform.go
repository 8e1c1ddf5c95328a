// Package deform moves instances, and skins, morphs, sways and displaces their vertices.
package deform

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Add returns the scene's meshes as they stand in this frame. The work is done once, for all views.
func Add(b *frame.Builder) frame.Meshes {
	return frame.Once(b, func() frame.Meshes {
		m := upload(b)
		move(b, &m)
		rebase(b, &m)
		restyle(b, &m)
		deform(b, &m)
		if sway(b, &m); !b.Bakes { // A bake must not depend on the clock.
			displace(b, &m)
		}
		return m
	})
}

func upload(b *frame.Builder) frame.Meshes {
	g, s := b.Graph, b.View.Scene
	return frame.Meshes{
		Instances: g.Import("Instances", &s.Instances),
		Positions: g.Import("Positions", &s.Positions), Attributes: g.Import("Attributes", &s.Attributes),
		Submeshes:   b.Fill(g.Import("Submeshes", &s.Submeshes), func(c *graph.Context, _ *gpu.Buffer) { s.UploadSubmeshes(c.Commands) }),
		Appearances: g.Import("Appearances", &s.Appearances),
		Bake:        graph.Table(&s.Bake),
		Addresses:   frame.Uniform(b, "SceneBuffers", &s.Addresses),
	}
}

// move puts the instances that moved in their places.
func move(b *frame.Builder, m *frame.Meshes) {
	s := b.View.Scene
	moves := b.Fill(b.Growing("Moves", 0, func() int { return gpu.SizeOf[spirv.InstanceChange](s.MoveCount()) }), func(c *graph.Context, to *gpu.Buffer) {
		s.UploadMoves(c.Commands, to)
	})
	p := b.Compute("move", graph.Main, moveShader{Meshes: m, Moves: moves, Push: func() movePush { return movePush{uint32(s.MoveCount()), s.Tick} }})
	p.When(func() bool { return s.MoveCount() > 0 }).Record(func(c *graph.Context) { c.Dispatch(s.MoveCount(), 1) })
}

// rebase follows a step of the origin.
func rebase(b *frame.Builder, m *frame.Meshes) {
	s := b.View.Scene
	places := b.Fill(b.Growing("Rebased", 0, func() int { return gpu.SizeOf[spirv.Rebased](s.RebaseCount()) }), func(c *graph.Context, to *gpu.Buffer) {
		s.UploadRebased(c.Commands, to)
	})
	p := b.Compute("rebase", graph.Main, rebaseShader{Meshes: m, Places: places, Push: func() rebasePush {
		return rebasePush{Shift: s.Shift(), Count: uint32(s.RebaseCount()), Tick: s.Tick}
	}})
	p.When(func() bool { return s.RebaseCount() > 0 }).Record(func(c *graph.Context) { dispatch(c, s.RebaseCount()) })
}

// restyle gives instances their new appearances.
func restyle(b *frame.Builder, m *frame.Meshes) {
	s := b.View.Scene
	list := b.Fill(b.Growing("Restyles", 0, func() int { return gpu.SizeOf[spirv.Appearance](s.RestyleCount()) }), func(c *graph.Context, to *gpu.Buffer) {
		s.UploadRestyles(c.Commands, to)
	})
	p := b.Compute("restyle", graph.Main, restyleShader{Meshes: m, Restyles: list, Push: func() restylePush { return restylePush{uint32(s.RestyleCount())} }})
	p.When(func() bool { return s.RestyleCount() > 0 }).Record(func(c *graph.Context) { c.Dispatch(s.RestyleCount(), 1) })
}

// deform morphs and skins vertices, and plays their caches.
func deform(b *frame.Builder, m *frame.Meshes) {
	v, d := b.View, &b.View.Scene.Deformation
	b.OnUpdate(func() { v.Counts.DeformedVertices = d.Vertices })
	perVertex(&d.Vertices, b.Compute("deform", graph.Main, deformShader{
		Meshes: m, Jobs: frame.List(b, "DeformJobs", 0, &d.Jobs), Pose: frame.List(b, "Poses", 0, &d.Poses), Rigs: graph.Table(&v.Scene.Rigs),
		Push: func() deformPush { return deformPush{uint32(len(d.Jobs)), uint32(d.Vertices)} },
	}))
}

// sway lets the wind move the vertices that deform has just placed.
func sway(b *frame.Builder, m *frame.Meshes) {
	s := &b.View.Scene.Sway
	perVertex(&s.Vertices, b.Tagged(frame.Weather).Compute("sway", graph.Main, swayShader{
		Meshes: m, Jobs: frame.List(b, "SwayJobs", 0, &s.Jobs), Shelter: graph.Table(&b.View.Scene.Shelter), WindBlock: m.Addresses,
		Push: func() swayPush { return swayPush{uint32(len(s.Jobs)), uint32(s.Vertices)} },
	}))
}

func perVertex(vertices *int, p *graph.Pass) {
	p.When(func() bool { return *vertices > 0 }).Record(func(c *graph.Context) { dispatch(c, *vertices) })
}

func dispatch(c *graph.Context, threads int) {
	const row = 1 << 20 // A row of work groups is limited.
	c.Dispatch(min(threads, row), (threads+row-1)/row)
}

package scene

import (
	"cmp"
	"slices"
)

// propertyRig is to property tracks what a rig is to those of poses. Sampling may run in parallel,
// and applying may not.
type propertyRig struct {
	bindings []binding
	places   map[target]int // By target as tracks name it: the index of its binding.
	scratch  []float32
}

// target is one property of one node or material.
type target struct {
	node     NodeID
	material *Material
	property string
}

func (t *PropertyTrack) target() target {
	if t.Material != nil {
		return target{material: t.Material, property: t.Property}
	}
	return target{node: t.Node, property: t.Property}
}

// binding gathers what several clips may say of one target, which for an inserted model is the copy's.
type binding struct {
	target
	field         *field
	components    []component
	played, shown bool // In the pose in the making, and in the last.
}

type component struct {
	rest        float32
	mean, total float32 // The weighted mean so far, and the sum of its weights.
	claimed     bool
}

func (r *propertyRig) bind(clip *Animation) {
	for i := range clip.Properties {
		t := &clip.Properties[i]
		f := nodeFields[t.Property]
		if t.Material != nil {
			f = materialFields[t.Property]
		}
		if _, bound := r.places[t.target()]; bound || f == nil {
			continue
		}
		if r.places == nil {
			r.places = map[target]int{}
		}
		r.places[t.target()] = len(r.bindings)
		r.bindings = slices.Grow(r.bindings, 1)[:len(r.bindings)+1]
		b := &r.bindings[len(r.bindings)-1]
		*b = binding{target: t.target(), field: f, components: b.components[:0]} // The memory of one that was unbound.
		for k := range cmp.Or(f.width, len(t.Rest)) {
			if b.components = append(b.components, component{}); k < len(t.Rest) {
				b.components[k].rest = t.Rest[k]
			}
		}
	}
}

func (r *propertyRig) unbind() {
	clear(r.places)
	r.bindings = r.bindings[:0]
}

func (r *propertyRig) clone() propertyRig {
	c := propertyRig{bindings: slices.Clone(r.bindings), places: r.places}
	for i := range c.bindings {
		c.bindings[i].components = slices.Clone(c.bindings[i].components)
	}
	return c
}

// driven returns a track's binding and the components that it drives, which are none if it is unsound.
func (r *propertyRig) driven(t *PropertyTrack) (*binding, []component) {
	place, bound := r.places[t.target()]
	if !bound || t.FirstComponent < 0 || t.FirstComponent > len(r.bindings[place].components)-t.Curve.width() {
		return nil, nil
	}
	b := &r.bindings[place]
	return b, b.components[t.FirstComponent:][:t.Curve.width()]
}

// claim marks the components that a clip animates, and reports whether all were free.
func (r *propertyRig) claim(clip *Animation) bool {
	free := true
	for i := range clip.Properties {
		_, components := r.driven(&clip.Properties[i])
		free = free && !slices.ContainsFunc(components, func(c component) bool { return c.claimed })
	}
	for i := range clip.Properties {
		_, components := r.driven(&clip.Properties[i])
		for k := range components {
			components[k].claimed = true
		}
	}
	return free
}

func (r *propertyRig) sample(clip *Animation, seconds, weight float32) {
	for i := range clip.Properties {
		t := &clip.Properties[i]
		b, components := r.driven(t)
		r.scratch = slices.Grow(r.scratch[:0], len(components))[:len(components)]
		if len(components) == 0 || !t.Curve.sample(r.scratch, seconds) {
			continue
		}
		for k, x := range r.scratch {
			c := &components[k]
			c.total += weight
			c.mean = mix(c.mean, x, weight/c.total)
		}
		b.played = true
	}
}

func mix(a, b, share float32) float32 { return lanes{x: a}.mix(lanes{x: b}, share).x }

// apply writes the values, as rig.apply does poses, and reports what has changed.
func (r *propertyRig) apply(s *Scene) {
	for i := range r.bindings {
		b := &r.bindings[i]
		if !b.played && !b.shown {
			continue
		}
		b.shown, b.played, r.scratch = b.played, false, r.scratch[:0]
		for k := range b.components {
			c := &b.components[k]
			r.scratch, c.total = append(r.scratch, mix(c.mean, c.rest, 1-c.total)), 0
		}
		switch {
		case b.material != nil:
			before := *b.material
			if b.field.setMaterial(b.material, r.scratch); *b.material != before {
				s.touchMaterial(b.material)
			}
		case s.has(b.node):
			b.field.setNode(s, b.node.index, r.scratch)
		}
	}
}

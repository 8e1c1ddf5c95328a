package tracer

// Contributions is the light that Gather finds, by where it came from. Each is a sum of red, green and blue.
type Contributions struct {
	Sky, Emissives float32
	Lamps          []float32
	// OpenSky is what a uniform environment of 1 would give.
	OpenSky float32
}

// Attribute traces whole paths from a point, and replaces the contents of into.
func (w *World) Attribute(at Point, paths int, seed uint64, into *Contributions) {
	*into = Contributions{Lamps: append(into.Lamps[:0], make([]float32, len(w.Lamps))...)}
	p := path{World: w, bySource: into, throughput: vec3{1, 1, 1}.Mul(1 / float32(paths))}
	p.gather(at, paths, seed)
}

// counted returns how much of the light at the path's end arrives at its start.
func (p *path) counted(light vec3) float32 { return p.throughput.Dot(light) }

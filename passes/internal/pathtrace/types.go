package pathtrace

// The cells into which a panorama is divided, to be sampled by its brightness.
const (
	SkyColumns = 512
	SkyRows    = 256
)

// Tracing is the push constants of the path tracer.
type Tracing struct {
	Samples           uint32 // The number that the means hold already.
	Suns, Lights      uint32 // Directional lights come first. A light's Faces is 1 if it casts shadows.
	HasSkyTable       uint32
	LensRadius, Focus float32
}

package lens

// Lens is the push constants of every shader here.
type Lens struct {
	Jumped     [4]int32 // Left, top, right and bottom, in the scene's pixels, of what was teleported.
	Shutter    float32  // The share of a frame's motion that blurs it.
	Focus      float32  // The distance of the sharpest plane.
	Defocus    float32  // The radius of the blur at infinity, in output pixels.
	WidestBlur float32  // The longest radius of either blur.
}

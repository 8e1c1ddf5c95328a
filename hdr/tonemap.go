package hdr

// ToneMap is a curve that fits a scene's light into the range of an SDR display.
type ToneMap int

const (
	// ACES is Stephen Hill's fit of the ACES film look: strong contrast and rich colour.
	// Its input is first divided by 0.6, as in three.js, so that mid-grey stays near 0.18.
	ACES ToneMap = iota
	// AgX is softer, and takes bright colours to white with little shift in hue.
	AgX
	// PBRNeutral is Khronos' curve, under which a material keeps its base colour.
	PBRNeutral
)

// The list of lights may end in simple lamps, which simple_lamps.comp sums for the default class of tile.

// That finds the half vector's cosines without the vector, which is not precise enough at the peak of a narrow lobe.
bool takesSimpleLamps(Surface s) { return frame.firstSimple < frame.lights && s.roughness > 0.14; }

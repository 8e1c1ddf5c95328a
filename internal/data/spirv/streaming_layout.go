package spirv

// What shaders are told of streamed textures.
const (
	StreamedConstant = 11
	MipBins          = 16
	MipBinOfTop      = 8 // The bin of an image's first level. Those before it are for levels that it lacks.
	MipWeights       = 8 // What a sample counts for, if it takes nothing from the next level.
)

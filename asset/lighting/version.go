package lighting

// Checksums of the baker's code, and of what it makes of one scene. A test keeps them true, so a
// change to the baker changes the recipe's version, and every bake is cooked again.
const (
	codeChecksum   = "a978c117"
	outputChecksum = "3b0eea7c"
)

const bakerVersion = codeChecksum + outputChecksum

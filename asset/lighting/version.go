package lighting

// Checksums of the baker's code, and of what it makes of one scene. A test keeps them true, so a
// change to the baker changes the recipe's version, and every bake is cooked again.
const (
	codeChecksum   = "0d418fb0"
	outputChecksum = "0271659f"
)

const bakerVersion = codeChecksum + outputChecksum

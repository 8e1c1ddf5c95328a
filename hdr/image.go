package hdr

// Image is a picture in linear light, with BT.709 primaries.
type Image struct {
	Width, Height int
	// Pix holds red, green and blue for each pixel, top row first.
	Pix []float32
}

// NewImage returns a black image.
func NewImage(width, height int) *Image {
	return &Image{Width: width, Height: height, Pix: make([]float32, 3*width*height)}
}

// At returns the pixel in column x of row y.
func (m *Image) At(x, y int) [3]float32 {
	return [3]float32(m.Pix[3*(y*m.Width+x):])
}

// Set replaces the pixel in column x of row y.
func (m *Image) Set(x, y int, rgb [3]float32) {
	copy(m.Pix[3*(y*m.Width+x):], rgb[:])
}

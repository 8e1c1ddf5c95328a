package gltf

import (
	"errors"
	"sync/atomic"
)

// Honest files grow when decoded: quantised vertices widen, flat normals unshare them, and
// sparse morph targets fill with zeros. These bounds leave room for all three.
const (
	freeBytes = 256 << 20
	maxGrowth = 128
)

var errTooLarge = errors.New("the model unpacks to far more data than its files hold; a count or size in it must be wrong")

// budget ties the memory of a load to the bytes that exist. Checking each count against its
// buffer is not enough: an accessor may have no buffer, and any number may share one.
type budget struct {
	earned int64
	spent  atomic.Int64
}

func (b *budget) earn(fileBytes int) { b.earned += maxGrowth * int64(fileBytes) }

// spend asks for count things of the given size, before they are allocated.
func (b *budget) spend(count, bytesEach int) error {
	if b.spent.Add(int64(count)*int64(bytesEach)) > freeBytes+b.earned {
		return errTooLarge
	}
	return nil
}

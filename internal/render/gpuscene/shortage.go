package gpuscene

import (
	"errors"

	"github.com/keel/keel/internal/gpu"
)

// leastSpare is the fewest bytes that are worth giving up. Fewer would hardly free a block of memory.
const leastSpare = 1 << 20

func isShortage(err error) bool {
	return errors.Is(err, gpu.ErrOutOfMemory) && !errors.Is(err, gpu.ErrDeviceLost)
}

// fullPoolError says that a pool has outgrown what a buffer can hold, however much memory is free.
type fullPoolError struct{ error }

// makeRoom calls try until it does not run out of memory. Each time that it does, the textures give up
// half of theirs, or the meshes yield if they have more to spare. It fails when neither has any.
func (a *Assets) makeRoom(device *gpu.Device, try func() error, meshesSpare func() int, meshesYield func() error) error {
	err := try()
	if err == nil {
		return nil
	}
	defer a.endShortage()
	for ; ; err = try() {
		_, full := errors.AsType[fullPoolError](err)
		if !full && !isShortage(err) {
			return err
		}
		meshes := meshesSpare()
		if !full && (meshes < leastSpare || meshes < a.spareTextureBytes()) && a.lowerCeiling(1, 2) && a.settle(&loader{Assets: a, device: device}, false) == nil {
			continue
		}
		if meshes < leastSpare {
			return err
		}
		if err := meshesYield(); err != nil {
			return err
		}
	}
}

// ErrLeftToFrame is what work beside the frames gets when it is the meshes' turn to make room, which only a frame can have them do.
var ErrLeftToFrame = errors.New("meshes must give up detail first")

// MakeRoom is [Scene.MakeRoom] for work beside the frames. It may return ErrLeftToFrame.
func (a *Assets) MakeRoom(device *gpu.Device, try func() error) error {
	return a.makeRoom(device, try, func() int { return a.spareMeshBytes(nil) }, func() error { return ErrLeftToFrame })
}

// SpareBytes returns what the textures or the meshes could give up, whichever is more.
func (sc *Scene) SpareBytes() int {
	return max(sc.assets.spareTextureBytes(), sc.assets.spareMeshBytes(sc.loader.hierarchies))
}

// RegainDetail follows the freeing of much other memory. Textures and meshes then start again from all that they want.
func (sc *Scene) RegainDetail() {
	a := sc.assets
	a.setTriangleLimit(0)
	a.measure(sc.device, 0)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.streaming.ceilingFrames = 0
}

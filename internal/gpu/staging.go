package gpu

import (
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// minStagingBytes holds what a busy frame sends, so that a steady one never has to grow it.
const minStagingBytes = 2 << 20

// Reserve makes the staging memory that the first copy would.
func (r *Recorder) Reserve() error {
	_, _, err := r.stage(nil)
	return err
}

// stage copies data to where the device can read it, and says where that is.
func (r *Recorder) stage(data []byte) (vk.Buffer, uint64, error) {
	b, offset, err := r.takeStaging(len(data))
	if err != nil {
		return 0, 0, err
	}
	copy(b.Mapped[offset:], data)
	return b.handle, uint64(offset), nil
}

// takeStaging finds room for so many bytes.
func (r *Recorder) takeStaging(bytes int) (b *Buffer, offset int, err error) {
	r.stageLock.Lock()
	defer r.stageLock.Unlock()
	size := minStagingBytes
	if n := len(r.staging); n > 0 {
		if b, offset = r.staging[n-1], int(AlignUp(uint64(r.staged), 16)); offset+bytes <= b.Bytes {
			r.staged = offset + bytes
			return b, offset, nil
		}
		size = 2 * b.Bytes
	}
	if b, err = r.device.NewBuffer(BufferDesc{Name: "staging", Bytes: max(size, bytes), Usage: CopySource, Location: Upload, Shared: true}, Memory{}); err == nil {
		r.staging, r.staged = append(r.staging, b), bytes
	}
	return b, 0, err
}

// dropStaging frees all but the newest staging buffers.
func (r *Recorder) dropStaging(keep int) {
	for len(r.staging) > keep {
		r.staging[0].Close()
		r.staging = r.staging[1:]
	}
}

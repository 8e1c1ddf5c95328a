package inputfile

import (
	"bytes"
	"compress/flate"
	"context"
	"io"
)

// trustedBytes is as much as is inflated before the length of the whole is known.
const trustedBytes = 32 << 20

// Inflate returns what a deflate stream holds, unless that is over limit bytes. A long one is
// measured first, so a refusal takes little memory.
func Inflate(ctx context.Context, packed []byte, limit int64) ([]byte, error) {
	open := func() io.Reader {
		return io.LimitReader(Interruptible(ctx, flate.NewReader(bytes.NewReader(packed))), limit+1)
	}
	r := open()
	data, err := io.ReadAll(io.LimitReader(r, trustedBytes))
	if err != nil {
		return nil, err
	}
	more, err := io.Copy(io.Discard, r)
	switch length := int64(len(data)) + more; {
	case length > limit:
		return nil, tooLarge(limit)
	case err == nil && more > 0:
		data = make([]byte, length)
		_, err = io.ReadFull(open(), data)
	}
	return data, err
}

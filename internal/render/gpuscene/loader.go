package gpuscene

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/gpu"
)

// requests is a set of keys, each with the name by which an error should call it.
type requests struct {
	order []assetKey
	names map[assetKey]string
}

func (rs *requests) add(k assetKey, name string) {
	if _, ok := rs.names[k]; !ok {
		rs.order = append(rs.order, k)
		put(&rs.names, k, name)
	}
}

// loader builds assets on several cores, which take turns at one handle on the device.
type loader struct {
	*Assets
	ctx      context.Context         // If set, it ends a wait for room to decode in.
	limitMiB int                     // On the memory of textures, or 0.
	admitted map[textureKey]*texture // Those that are being loaded.
	workers  int
	pace     func(bytes int) error // If set, it is asked before anything is sent.
	progress func(share float64)

	turn    sync.Mutex // Guards what follows.
	device  *gpu.Device
	pending []write
	unsent  int
	coming  map[*pool]int // The units that are yet to be reserved.
	// hierarchies keeps those that it has built, for a load that has to be tried again.
	hierarchies map[*meshlet.Hierarchy]bool
}

// keep does nothing with nil.
func (l *loader) keep(h *meshlet.Hierarchy) {
	if h != nil {
		put(&l.hierarchies, h, true)
	}
}

// write is data on its way into a pool.
type write struct {
	to     **gpu.Buffer
	offset int
	data   []byte
}

// pieceBytes is how much is sent at a time, and so bounds how long a frame waits for a loader.
const pieceBytes = 512 << 10

// load returns references to what is requested, and makes what the assets lack.
func (l *loader) load(ctx context.Context, wanted requests) (*References, error) {
	refs := &References{assets: l.Assets, byKey: map[assetKey]asset{}}
	missing := l.referencePresent(refs, wanted.order)
	if len(missing) == 0 {
		return refs, nil
	}
	defer func() { l.admitted = nil }()
	if err := l.admit(missing, wanted.names); err != nil {
		refs.Release()
		return nil, err
	}
	// The largest go first, so that no core is left with a long one at the end.
	slices.SortStableFunc(missing, func(a, b assetKey) int { return cmp.Compare(b.work(), a.work()) })
	report := l.reporter(missing)
	made := make([]asset, len(missing))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(l.workers, runtime.GOMAXPROCS(0)))
	for i, k := range missing {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if made[i], err = k.build(l, wanted.names[k]); err == nil {
				report(i)
			}
			return err
		})
	}
	err := group.Wait()
	if err == nil {
		err = l.place(made, report)
	}
	if err == nil {
		err = l.flush()
	}
	l.pending, l.unsent = nil, 0
	err = cmp.Or(err, l.device.Send()) // Nothing unsent may name what is published, or freed.
	if l.publish(refs, missing, made, err == nil); err != nil {
		refs.Release()
		return nil, err
	}
	return refs, nil
}

// reporter returns the function that tells of progress with one of some keys: once it is built, and for a primitive again once it is placed.
func (l *loader) reporter(keys []assetKey) func(i int) {
	total, done := 0, 0
	for _, k := range keys {
		_, placed := k.(primitiveKey)
		total += (k.work() + 1) << flagIf(placed, 1)
	}
	return func(i int) {
		l.turn.Lock()
		defer l.turn.Unlock()
		if done += keys[i].work() + 1; l.progress != nil {
			l.progress(float64(done) / float64(total))
		}
	}
}

func (a *Assets) referencePresent(refs *References, wanted []assetKey) (missing []assetKey) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, k := range wanted {
		if p := a.byKey[k]; p != nil {
			refs.byKey[k] = p
			p.counted().references++
		} else {
			missing = append(missing, k)
		}
	}
	return missing
}

// publish caches new assets, or frees them. Loaders never wait for one another, so
// two may have made the same.
func (a *Assets) publish(refs *References, keys []assetKey, made []asset, whole bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i, k := range keys {
		switch p := made[i]; {
		case p == nil:
		case !whole || a.byKey[k] != nil:
			p.free(a)
		default:
			a.byKey[k], a.alive[p], p.counted().key = p, true, k
			switch p := p.(type) {
			case *texture:
				a.textures[p.source] = append(a.textures[p.source], p)
				a.streaming.add(p)
			case *primitive:
				a.primitives[p.mesh] = append(a.primitives[p.mesh], p)
			}
		}
		if whole {
			refs.byKey[k] = a.byKey[k]
			a.byKey[k].counted().references++
		}
	}
}

// reserve finds room in a pool.
func (l *loader) reserve(p *pool, count int) (span, error) {
	l.turn.Lock()
	defer l.turn.Unlock()
	if l.coming != nil {
		l.coming[p] -= count
	}
	return l.take(l.device, p, count, l.coming[p])
}

// write has data copied into a pool, from a unit on. It keeps data until the next flush.
func (l *loader) write(p *pool, unit int, data []byte) error {
	l.turn.Lock()
	defer l.turn.Unlock()
	offset := unit * p.stride
	for piece := range slices.Chunk(data, pieceBytes) {
		l.pending = append(l.pending, write{&p.buffer, offset, piece})
		offset += len(piece)
		if l.unsent += len(piece); l.pace != nil && l.unsent >= pieceBytes || l.unsent >= 2*pieceBytes {
			if err := l.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) flush() error {
	if len(l.pending) == 0 {
		return nil
	}
	if err := l.wait(l.unsent); err != nil {
		return err
	}
	return l.send(l.device, l.recordPending)
}

// recordPending needs the assets locked.
func (l *loader) recordPending(c *gpu.Commands) {
	for _, w := range l.pending {
		c.Write(*w.to, w.offset, w.data)
	}
	l.pending, l.unsent = slices.Delete(l.pending, 0, len(l.pending)), 0
}

func (l *loader) wait(bytes int) error {
	if l.pace == nil {
		return nil
	}
	return l.pace(bytes)
}

// image returns a texture that holds levels, largest first. Unless it is nil, the caller must
// discard it even after an error.
func (l *loader) image(desc gpu.ImageDesc, levels [][]byte) (*gpu.Image, error) {
	desc.Levels = len(levels)
	l.turn.Lock()
	m, err := l.device.NewUpload(desc)
	l.turn.Unlock()
	if err != nil {
		return nil, err
	}
	for level := 0; level < len(levels) && err == nil; level++ {
		err = m.EachStrip(level, levels[level], func(at gpu.Texels, strip []byte) error {
			l.turn.Lock()
			defer l.turn.Unlock()
			if err := l.wait(len(strip)); err != nil {
				return err
			}
			return m.Write(at, strip)
		})
	}
	return m.Image, err
}

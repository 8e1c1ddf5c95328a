package studio

import (
	"context"
	"encoding/json"
	"image"
	"mime/multipart"
	"sync"

	"github.com/keel/keel/engine"
)

// header is what the page is told of a picture.
type header struct {
	revisions
	// Serial counts the pictures of a feed.
	Serial int    `json:"serial"`
	Source string `json:"source"`
	// Final says that it has settled. It is then sent whole, and without loss.
	Final   bool `json:"final"`
	Samples int  `json:"samples"`
	// Size is that of the final picture.
	Size        [2]int   `json:"size"`
	PaperWhite  float32  `json:"paperWhite"`
	Peak        float32  `json:"peak"`
	ClippedCode int      `json:"clippedCode"`
	Markers     []marker `json:"markers"`
}

// picture is a frame, which is encoded only if a page asks for it, and on that request's goroutine.
type picture struct {
	header
	sdr      *image.RGBA
	hdr      func() (*image.RGBA64, error)
	source   *engine.Capture
	restarts bool // Whether the scene has changed since its renderer's last frame.
}

func (p *picture) capture(r *engine.Renderer) (err error) {
	if p.source, err = r.Capture(); err != nil {
		return err
	}
	if p.sdr, err = p.source.SDR(); err != nil {
		p.close()
	}
	p.hdr = sync.OnceValues(p.source.HDR10)
	return err
}

func (p *picture) close() {
	if p != nil && p.source != nil {
		p.source.Close()
	}
}

// wanted is what a page shows of a picture.
type wanted struct {
	ldr, hdr bool
	// width is the pixels that it has for it. A light picture is not sent much wider.
	width int
}

// encode returns a picture's files, by their parts' names.
func (p *picture) encode(w wanted) (_ map[string][]byte, err error) {
	divisor := 1
	if !p.Final && w.width > 0 {
		divisor = max(min(p.sdr.Rect.Dx()/w.width, p.sdr.Rect.Dy()), 1)
	}
	var ldr, hdr []byte
	var group sync.WaitGroup
	if w.ldr && p.Final {
		group.Go(func() { ldr = encodeSRGB(p.sdr) })
	} else if w.ldr {
		group.Go(func() { ldr = encodeJPEG(shrink(p.sdr, divisor)) })
	}
	if w.hdr {
		var m *image.RGBA64
		if m, err = p.hdr(); err == nil && p.Final {
			hdr = encodePQ(m, p.Peak)
		} else if err == nil {
			hdr = encodeLightPQ(m, divisor, p.Peak)
		}
	}
	group.Wait()
	return map[string][]byte{"ldr": ldr, "hdr": hdr}, err
}

// write sends the header and the files as a form, which a browser can take apart.
func (p *picture) write(form *multipart.Writer, files map[string][]byte) error {
	part, err := form.CreateFormField("header")
	if err == nil {
		err = json.NewEncoder(part).Encode(p.header)
	}
	for name, file := range files {
		if err != nil || file == nil {
			continue
		}
		if part, err = form.CreateFormFile(name, name); err == nil {
			_, err = part.Write(file)
		}
	}
	if err != nil {
		return err
	}
	return form.Close()
}

// feed has the latest of a series of pictures. A slow page skips those that it had no time for.
type feed struct {
	mutex sync.Mutex
	// The one before the latest stays open, for a request that has just taken it.
	latest, before *picture
	published      signal
}

func (f *feed) publish(p *picture) {
	f.mutex.Lock()
	old := f.before
	f.published.raise()
	p.Serial, f.latest, f.before = f.published.count, p, f.latest
	f.mutex.Unlock()
	old.close()
}

// after waits for a picture that is later than one.
func (f *feed) after(ctx context.Context, serial int) (*picture, error) {
	for {
		f.mutex.Lock()
		p, next := f.latest, f.published.wait()
		f.mutex.Unlock()
		if p != nil && p.Serial > serial {
			return p, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-next:
		}
	}
}

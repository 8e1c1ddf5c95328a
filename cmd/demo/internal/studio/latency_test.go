package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/keel/keel/engine"
)

var (
	benchScene  = flag.String("scene", "builtin:showcase", "the scene of BenchmarkSlider, which needs a sun")
	benchHeight = flag.Int("height", 1080, "the height of its pictures")
)

// client asks as the page does: for each next state and each next picture, while it sends commands.
type client struct {
	*testing.B
	address  string
	pictures chan arrival
}

// arrival is a picture that has been read to its last byte.
type arrival struct {
	header
	bytes int
	at    time.Time
}

func connect(b *testing.B, address, signals string) *client {
	c := &client{b, address, make(chan arrival, 1024)}
	go c.follow("state?", func(response *http.Response) int {
		var st struct{ Number int }
		_ = json.NewDecoder(response.Body).Decode(&st) // It fails when the benchmark ends.
		time.Sleep(30 * time.Millisecond)
		return st.Number
	})
	go c.follow("picture/main?"+signals+"&", func(response *http.Response) int {
		body, _ := io.ReadAll(response.Body)
		a := arrival{bytes: len(body), at: time.Now()}
		_, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
		part, err := multipart.NewReader(bytes.NewReader(body), parameters["boundary"]).NextPart()
		if err == nil && json.NewDecoder(part).Decode(&a.header) == nil {
			c.pictures <- a
		}
		return a.Serial
	})
	return c
}

func (c *client) follow(path string, read func(*http.Response) (number int)) {
	for ctx, after := c.Context(), 0; ; {
		request, _ := http.NewRequestWithContext(ctx, "GET", fmt.Sprint(c.address, path, "after=", after), nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return
		}
		after = read(response)
		_ = response.Body.Close()
	}
}

func (c *client) send(body command) (o outcome) {
	text, _ := json.Marshal(body)
	response, err := http.Post(c.address+"command", "application/json", bytes.NewReader(text))
	if err != nil {
		c.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(response.Body).Decode(&o); err != nil || o.Error != "" {
		c.Fatal(err, o.Error)
	}
	return o
}

func (c *client) await(revision int, final bool) arrival {
	for {
		select {
		case a := <-c.pictures:
			if a.Picture >= revision && (a.Final || !final) {
				return a
			}
		case <-time.After(5 * time.Minute):
			c.Fatal("no picture has come")
		}
	}
}

func serveOnLoopback(b *testing.B, s *Studio) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	ctx, stop := context.WithCancel(b.Context())
	address, done := make(chan string), make(chan error)
	go func() { done <- s.Serve(ctx, listener, func(a, _ string) { address <- a }) }()
	b.Cleanup(func() {
		if stop(); <-done != nil {
			b.Error("the studio failed")
		}
	})
	return <-address
}

// BenchmarkSlider times a change from its request to the last byte of the first picture that shows it, through
// HTTP on loopback and at the full size. In a drag, each change follows that picture at once. After a pause, it
// comes while the picture settles, at another moment each time.
func BenchmarkSlider(b *testing.B) {
	b.Chdir(b.TempDir())
	s, err := Open(b.Context(), Options{Scene: *benchScene, Config: engine.Config{Width: *benchHeight * 16 / 9, Height: *benchHeight}, Log: b.Output()})
	if err != nil {
		b.Fatal(err)
	}
	s.outlined = false
	material, step := itemOf(s.live.materials[0].section), 0
	address := serveOnLoopback(b, s)
	for _, trial := range []struct {
		name, signals, item, field string
		from, by                   float64
		pauses, settles            bool
	}{
		{"drag/sun/LDR", "ldr", "sky", "azimuth", 200, 1, false, false},
		{"drag/sun/both", "ldr&hdr", "sky", "azimuth", 200, 1, false, false},
		{"drag/material/both", "ldr&hdr", material, "roughness", 0.2, 0.01, false, false},
		{"drag/grade/both", "ldr&hdr", "grade", "contrast", 1.1, 0.01, false, false},
		{"pause/sun/both", "ldr&hdr", "sky", "azimuth", 200, 1, true, false},
		{"settled/sun/both", "ldr&hdr", "sky", "azimuth", 200, 1, false, true},
	} {
		b.Run(trial.name, func(b *testing.B) {
			c := connect(b, address, trial.signals)
			c.await(c.send(command{Do: "search"}).Revision, true)
			var times, settling []float64
			var size int
			for ; b.Loop(); step++ {
				started := time.Now()
				o := c.send(command{Do: "set", Item: trial.item, Field: trial.field, Value: trial.from + trial.by*float64(step%60), Gesture: trial.name})
				first := c.await(o.Revision, false)
				times, size = append(times, first.at.Sub(started).Seconds()*1000), first.bytes
				if trial.pauses {
					time.Sleep(time.Until(started.Add(shortestRest + time.Duration(len(times)%20)*15*time.Millisecond)))
				} else if trial.settles && !first.Final {
					settling = append(settling, c.await(o.Revision, true).at.Sub(started).Seconds()*1000)
				}
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(times[len(times)-1], "worst-ms")
			if b.ReportMetric(float64(size)/1000, "kB"); settling != nil {
				b.ReportMetric(slices.Max(settling), "settled-ms")
			}
		})
	}
}

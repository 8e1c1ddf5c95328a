package hdr_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/keel/keel/hdr"
)

func ExampleEncodeEXR() {
	sky := hdr.NewImage(2, 1)
	sky.Set(1, 0, [3]float32{50000, 48000, 45000})
	var file bytes.Buffer
	if err := hdr.EncodeEXR(&file, sky); err != nil {
		log.Fatal(err)
	}

	files := fstest.MapFS{"sky.exr": {Data: file.Bytes()}}
	loaded, err := hdr.LoadOptions{FS: files}.LoadContext(context.Background(), "sky.exr")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.At(1, 0))
	// Output: [50000 48000 45000]
}

func ExamplePQ() {
	fmt.Printf("%.3f %.0f\n", hdr.PQ(100), hdr.Nits(1))
	// Output: 0.508 10000
}

func ExampleLook() {
	look := hdr.Look{ToneMap: hdr.AgX}
	grey, lamp := [3]float64{0.18, 0.18, 0.18}, [3]float64{20, 20, 20}
	fmt.Println("mid-tones match:", look.HDR(grey, 5) == look.SDR(grey))
	fmt.Println("highlights pass paper white:", look.HDR(lamp, 5)[0] > 1)
	// Output:
	// mid-tones match: true
	// highlights pass paper white: true
}

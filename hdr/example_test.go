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

func ExampleEncodePQ() {
	fmt.Printf("%.3f %.0f\n", hdr.EncodePQ(100), hdr.DecodePQ(1))
	// Output: 0.508 10000
}

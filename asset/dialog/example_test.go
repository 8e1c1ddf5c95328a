package dialog_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/keel/keel/asset/dialog"
)

func Example() {
	manager, err := dialog.Open(os.DirFS("testdata/cooked"), dialog.Options{})
	if err != nil {
		log.Fatal(err)
	}
	guard, err := manager.Speaker("guard")
	if err != nil {
		log.Fatal(err)
	}
	if err := guard.Wait(context.Background()); err != nil { // A game need not: until then, Say returns nil.
		log.Fatal(err)
	}
	defer guard.Close()

	voice := guard.Say("alert")
	line, _ := voice.Line()
	fmt.Println(line.Subtitle)
	fmt.Println(voice.Read(make([]float32, 512)), "samples at", voice.Rate(), "Hz")
	// Output:
	// Who goes there?
	// 32 samples at 8000 Hz
}

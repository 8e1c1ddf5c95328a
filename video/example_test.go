package video_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/keel/keel/video"
)

func ExampleOpen() {
	player, err := video.Open(context.Background(), "intro.mp4", video.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close()
	for last := time.Now(); !player.Done(); time.Sleep(time.Second / 60) {
		now := time.Now()
		changed, err := player.Advance(now.Sub(last))
		if last = now; err != nil {
			fmt.Println(err)
		} else if changed {
			// A host calls its renderer's UpdateImage here.
			fmt.Println(player.Picture().Rect)
		}
	}
	fmt.Println(player.Stats().Dropped, "frames were dropped")
}

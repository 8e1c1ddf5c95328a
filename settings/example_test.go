package settings_test

import (
	"fmt"
	"log"

	"github.com/keel/keel/settings"
)

func ExampleSettings_Set() {
	s := settings.Multiplayer()
	s.Bloom = false
	if err := s.Set("min-scale", "0.7"); err != nil { // As a flag or a menu would.
		log.Fatal(err)
	}
	bloom, _ := s.Get("bloom")
	fmt.Println(bloom, s.MinScale, s.Validate())
	// Output: off 0.7 <nil>
}

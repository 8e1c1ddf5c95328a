package scaling_test

import (
	"fmt"

	"github.com/keel/keel/scaling"
)

func ExampleController() {
	controller := scaling.New(scaling.Config{BudgetMS: 16.7})
	var inFlight [2]scaling.Sample
	for frame := range 200 {
		slot := &inFlight[frame%2]
		controller.Observe(*slot) // The frame before the last has finished.
		scale := controller.Next()
		*slot = scaling.Sample{Scale: scale, GPUMS: 2 + 20*scale, FixedMS: 2} // A GPU that needs 22 ms at full width.
	}
	fmt.Printf("scale %.1f, within budget: %v\n", inFlight[0].Scale, inFlight[0].GPUMS < 16.7)
	// Output: scale 0.7, within budget: true
}

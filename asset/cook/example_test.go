package cook_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/stream"
)

// A game's helper that makes a package on the fly, and cooks its object.
func ExampleHelper() {
	credits := cook.Helper{
		List: func([]string) ([]string, error) { return []string{"credits"}, nil },
		Create: func(name string) (*cook.Package, error) {
			if name != "credits" {
				return nil, nil
			}
			return &cook.Package{Objects: []*cook.Object{{Kind: "text", Name: "thanks", Fields: map[string]any{"words": "Thank you"}}}}, nil
		},
		Cook: func(o *cook.Object) *cook.Recipe {
			if o.Kind != "text" {
				return nil
			}
			return &cook.Recipe{Version: "1", Run: func(_ context.Context, job *cook.Job) error {
				var text struct{ Words string }
				if err := o.Decode(&text); err != nil {
					return err
				}
				return job.Write(o.Name+".text", stream.Format{Kind: "text", Version: 1}.Encode([]byte(text.Words)))
			}}
		},
	}
	folder, err := os.MkdirTemp("", "game")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for range 2 {
		report, err := cook.Options{Helpers: []cook.Helper{credits}}.Run(context.Background(), folder, folder+"/cooked")
		fmt.Println(report.Written, err)
	}
	// Output:
	// [thanks.text] <nil>
	// [] <nil>
}

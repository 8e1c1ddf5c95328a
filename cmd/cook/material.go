package main

import "github.com/keel/keel/asset/layered"

func init() {
	kinds = append(kinds, kind{
		name: "material", short: "Bake stacks of layers down to glTF materials",
		takes: "[[material]] table", helper: layered.Helper,
	})
}

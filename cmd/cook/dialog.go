package main

import "github.com/keel/keel/asset/dialog"

func init() {
	kinds = append(kinds, kind{
		name: "dialog", short: "Split spoken lines into banks, and scripts into batches",
		takes: "[[character.line]] or [[script]] table", helper: dialog.Helper, noModels: true,
	})
}

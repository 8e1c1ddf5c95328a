package main

import "github.com/keel/keel/asset/geocache"

func init() {
	kinds = append(kinds, kind{
		name: "cache", short: "Pack a glTF file's baked animation into a geometry cache",
		takes: "[[cache]] table, and is no glTF file", helper: geocache.Helper,
	})
}

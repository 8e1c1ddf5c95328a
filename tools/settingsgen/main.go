package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/keel/keel/internal/base/atomicfile"
)

func main() {
	const root = ".."
	log.SetFlags(0)
	files, err := generate(os.DirFS(root))
	if err != nil {
		log.Fatal(err)
	}
	for path, source := range files {
		if err := atomicfile.WriteBytes(filepath.Join(root, path), source); err != nil {
			log.Fatal(err)
		}
	}
}

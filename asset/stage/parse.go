package stage

import (
	"context"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/tomlfile"
)

// readText reads a stage's or an effect's file. An error starts with path.
func (o Options) readText(ctx context.Context, path string) (text string, err error) {
	if err = ctx.Err(); err == nil {
		_, err = inputfile.CheckFS(o.FS, path)
	}
	if err == nil {
		text, err = inputfile.ReadText(o.FS, path, limits.TOMLBytes)
	}
	return text, inputfile.Named(path, err)
}

// parse returns the top level of a file.
func parse(text string) (*table, error) {
	values, line, err := tomlfile.Decode(text)
	if err != nil {
		return nil, &lineError{line, err}
	}
	return &table{values: values, place: tomlfile.Locate(text)}, nil
}

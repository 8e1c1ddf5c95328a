package web

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io/fs"
	"regexp"
)

// Files are the modules and web.css.
//
//go:embed *.js web.css
var Files embed.FS

var relativeImport = regexp.MustCompile(`(?m)^(import .* from ")[\w./]*/(\w+\.js";)`)

// ImportMap returns a script element that holds the shared modules and a page's own, for a page that
// is one file: browsers load no module from a file: address. The page then imports "keel/NAME.js", and
// its policy must allow data: scripts.
func ImportMap(own fs.FS) (template.HTML, error) {
	imports := map[string]string{}
	for _, files := range []fs.FS{Files, own} {
		names, _ := fs.Glob(files, "*.js") // The pattern is valid.
		for _, name := range names {
			source, err := fs.ReadFile(files, name)
			if err != nil {
				return "", err
			}
			// No path can be relative to a data: address.
			source = relativeImport.ReplaceAll(source, []byte("${1}keel/$2"))
			imports["keel/"+name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(source)
		}
	}
	text, err := json.Marshal(map[string]any{"imports": imports})
	return template.HTML(`<script type="importmap">` + string(text) + "</script>"), err
}

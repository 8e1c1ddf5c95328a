package gltf

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// staysInside follows the symbolic links in a name, as far as fsys reports them, and refuses one
// that leads out of the folder.
func staysInside(fsys fs.FS, folder, name string) error {
	const mostLinks = 40
	reached, links := ".", 0
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		next := path.Join(reached, rest[0])
		if rest = rest[1:]; !fs.ValidPath(next) {
			return errOutside
		}
		target, err := fs.ReadLink(fsys, path.Join(folder, next))
		if err != nil { // It is no link.
			reached = next
			continue
		}
		if target = strings.ReplaceAll(target, `\`, "/"); path.IsAbs(target) || drive.MatchString(target) {
			return errOutside
		}
		if links++; links > mostLinks {
			return errors.New("it leads through too many symbolic links")
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return nil
}

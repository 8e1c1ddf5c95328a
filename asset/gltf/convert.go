package gltf

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/scene"
)

const (
	basis = "KHR_texture_basisu"

	converter = "gltf-transform"
)

// compression is the refusal of a model that needs an extension which the converter can undo.
type compression string

func (c compression) Error() string { return refusal(string(c)).Error() }

// verb is the converter's command. Either one decodes Draco as it reads.
func (c compression) verb() string {
	if c == basis {
		return "ktxdecompress"
	}
	return "copy"
}

// lacks returns what must be installed before the converter can do its work, if anything.
func (c compression) lacks() (missing []string) {
	if _, err := exec.LookPath(converter); err != nil {
		missing = append(missing, converter+" (npm install --global @gltf-transform/cli)")
	}
	if _, err := exec.LookPath("ktx"); err != nil && c == basis {
		missing = append(missing, "ktx (KTX-Software 4.4 or later)")
	}
	return missing
}

// advice is the refusal, with a command at its end for the user to paste.
func (c compression) advice(path string) error {
	install := ""
	if missing := c.lacks(); len(missing) > 0 {
		install = "install " + strings.Join(missing, " and ") + " and "
	}
	plain := strings.TrimSuffix(path, filepath.Ext(path)) + ".plain.glb"
	return fileError(fmt.Sprintf("%v, or %srun: %s %s %s %s", c, install, converter, c.verb(), shellWord(path), shellWord(plain)))
}

var harmless = regexp.MustCompile(`^[\w./+-]+$`)

// shellWord writes a path so that a shell passes it whole, and a program takes it for no option.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case harmless.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// loadConverted loads what the converter makes of a model.
func (o Options) loadConverted(ctx context.Context, path string, data []byte, c compression) (*scene.Scene, error) {
	if !o.Convert || len(c.lacks()) > 0 {
		return nil, c.advice(path)
	}
	source := o.folderOf(ctx, path)
	plain, err := c.undo(data, &source)
	if err != nil {
		return nil, err
	}
	world, err := Options{FS: o.FS, Workers: o.Workers, Progress: o.Progress}.read(ctx, path, plain)
	if errors.As(err, &c) {
		return nil, fileError(fmt.Sprintf("%v; %s left it in", c, converter))
	} else if err != nil {
		return nil, err
	}
	world.Files = source.list(path)
	return world, nil
}

// undo returns a model as a .glb without the compression.
func (c compression) undo(data []byte, source *folder) ([]byte, error) {
	work, err := os.MkdirTemp("", "keel-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := copyModel(work, data, source); err != nil {
		return nil, err
	}
	command := exec.CommandContext(source.ctx, converter, c.verb(), "in.gltf", "out.glb")
	command.Dir, command.Env = work, append(os.Environ(), "NO_COLOR=1")
	command.WaitDelay = 100 * time.Millisecond // Its own children may keep the pipes open.
	if said, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s could not undo %s: %w: %.200q", converter, string(c), err, strings.Join(strings.Fields(string(said)), " "))
	}
	plain, err := inputfile.ReadFS(source.ctx, nil, filepath.Join(work, "out.glb"))
	if err != nil {
		return nil, fmt.Errorf("%s left no result: %w", converter, err)
	}
	return plain, nil
}

// copyModel writes a model into work as in.gltf, beside copies of its buffers and images. The
// converter thus never sees the user's files, nor a URI that the model may not follow.
func copyModel(work string, data []byte, source *folder) error {
	text, bin, err := unpack(data)
	if err != nil {
		return err
	}
	var doc map[string]any
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), &doc); err != nil {
		return explainJSON(err, text)
	}
	for _, kind := range [...]string{"buffer", "image"} {
		entries, _ := doc[kind+"s"].([]any)
		for i, item := range entries {
			entry, _ := item.(map[string]any)
			uri, _ := entry["uri"].(string)
			contents := bin
			switch {
			case isData(uri):
				continue
			case uri != "":
				if contents, err = source.read(uri); err != nil {
					return located(label(kind, i, uri), err)
				}
			case kind != "buffer" || i > 0 || bin == nil || entry == nil:
				delete(entry, "uri")
				continue
			}
			name := fmt.Sprint(kind, i, plainExtension.FindString(uri))
			if err := os.WriteFile(filepath.Join(work, name), contents, 0o600); err != nil {
				return err
			}
			entry["uri"] = name
		}
	}
	if text, err = json.Marshal(doc); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(work, "in.gltf"), text, 0o600)
}

// plainExtension is kept on a copy, since the converter tells an image's type by it.
var plainExtension = regexp.MustCompile(`\.\w{1,5}$`)

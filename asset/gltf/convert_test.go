//go:build unix

package gltf

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// install makes a shell script the only kind of program on PATH, under each of the names.
func install(t *testing.T, script string, names ...string) {
	t.Helper()
	bin := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(bin, name), fmt.Appendf(nil, "#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n", script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
}

func needingBasis(f *file) *file {
	return f.set("extensionsRequired", "[%q]", basis)
}

func TestTheAdvisedCommandCanBePasted(t *testing.T) {
	t.Chdir(t.TempDir())
	install(t, `printf '%s|' "$@"; touch ran`, converter, "ktx")
	for _, name := range []string{"hall", "-o", `Ann's  "best" $HOME; *`} {
		_, err := Load(write(t, name+".glb", needingBasis(triangle()).glb()))
		if _, statErr := os.Stat("ran"); statErr == nil {
			t.Fatal("the converter was run unasked")
		}
		_, command, _ := strings.Cut(fmt.Sprint(err), ", or run: ")
		arguments, _ := exec.Command("/bin/sh", "-c", command).Output()
		name = strings.Replace(name, "-", "./-", 1)
		wantNear(t, command, string(arguments), "ktxdecompress|"+name+".glb|"+name+".plain.glb|")
		_ = os.Remove("ran")
	}
}

func TestMissingConvertersAreNamed(t *testing.T) {
	install(t, "")
	_, err := Options{Convert: true}.decode(t.Context(), "hall.glb", needingBasis(triangle()).glb())
	wantNear(t, "error", fmt.Sprint(err), "hall.glb needs KHR_texture_basisu, which Keel does not read; export it with PNG, JPEG or WebP textures, "+
		"or install gltf-transform (npm install --global @gltf-transform/cli) and ktx (KTX-Software 4.4 or later) "+
		"and run: gltf-transform ktxdecompress hall.glb hall.plain.glb")
}

func TestConversionWorksOnCopies(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	temporary := t.TempDir()
	t.Chdir(home)
	t.Setenv("TMPDIR", temporary)
	write(t, "plain.glb", triangle().glb())
	oak := write(t, filepath.Join(home, "wood", "oak.png"), encodePNG(image.NewGray(image.Rect(0, 0, 1, 1))))
	write(t, "hall.glb", needingBasis(pictured("wood/oak.png")).glb())
	install(t, fmt.Sprintf(`echo "$@" * >'%[1]s/seen'; cp '%[1]s/plain.glb' "$3"`, home), converter, "ktx")

	s, err := Options{Convert: true}.Load("hall.glb")
	if err != nil {
		t.Fatal(err)
	}
	seen, _ := os.ReadFile("seen")
	left, _ := os.ReadDir(temporary)
	wantNear(t, "arguments and files", string(seen), "ktxdecompress in.gltf out.glb buffer0 image0.png in.gltf\n")
	wantNear(t, "name and files", append(s.Files, s.Name), []string{"hall.glb", oak, "hall.glb"})
	wantNear(t, "positions", len(first(s).Positions), 3)
	wantNear(t, "temporary files", len(left), 0)

	_, err = Options{Convert: true}.decode(t.Context(), "wood/hall.glb", needingBasis(pictured("../plain.glb")).glb())
	if !errors.Is(err, errOutside) {
		t.Errorf("an image outside the folder: %v", err)
	}
}

func TestAConvertersFailureIsOneLine(t *testing.T) {
	for script, want := range map[string]string{
		`echo "no good"; echo "at all" >&2; exit 3`: `hall.glb: gltf-transform could not undo KHR_texture_basisu: exit status 3: "no good at all"`,
		`true`:         "hall.glb: gltf-transform left no result: no such file or directory",
		`cp "$2" "$3"`: "hall.glb needs KHR_texture_basisu, which Keel does not read; export it with PNG, JPEG or WebP textures; gltf-transform left it in",
	} {
		install(t, script, converter, "ktx")
		_, err := Options{Convert: true}.decode(t.Context(), "hall.glb", needingBasis(triangle()).glb())
		wantNear(t, script, fmt.Sprint(err), want)
	}
}

package limits

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var module = os.DirFS("../../..")

func page(t *testing.T) string {
	text, err := fs.ReadFile(module, "docs/reference/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheDocsStateTheLimits(t *testing.T) {
	table := "| What | Limit |\n| --- | --- |\n"
	row := func(format string, args ...any) {
		table += "| " + message.NewPrinter(language.English).Sprintf(format, args...) + " |\n"
	}
	row("Any file | %s", Bytes(FileBytes))
	row("A `.cube` file, a trace or a report | %s", Bytes(TableBytes))
	row("A TOML file | %s, nested %d deep", Bytes(TOMLBytes), TOMLDepth)
	row("GLSL, with all that it includes | %s", Bytes(ShaderBytes))
	row("A geometry cache | %s, inflated", Bytes(CacheBytes))
	row("An image | %d texels on a side", ImageSide)
	row("All images of a model | %s, decoded; %s if they are deferred", Bytes(ModelImageBytes), Bytes(DeferredImageBytes))
	row("A panorama | %d pixels; as `.hdr`, %d on a side", PanoramaPixels, PanoramaSide)
	row("Vertices of a primitive | %d", Vertices)
	row("A model's geometry, keys and instances | %s decoded, plus %d times the bytes of the model and its buffers", Bytes(FreeBytes), Growth)
	row("Nodes of a model or a stage, with instances | %d", Nodes)
	row("Depth of a model's nodes | %d", NodeDepth)
	row("Lights of a model or a stage | %d", Lights)
	row("A LUT | %d entries on a side, or %d in 1D", CubeSize, CurveSize)
	row("An IES profile | %s, and %d angles each way", Bytes(ProfileBytes), ProfileAngles)
	row("The output | %d pixels on a side", OutputSide)
	row("A video that is played | %d pixels on a side", VideoSide)
	row("A line of dialog | %d samples", SoundSamples)
	if !strings.Contains(page(t), table+"\n") {
		t.Errorf("docs/reference/formats.md must have:\n%s", table)
	}
}

func TestTheDocsListEveryCookedFormat(t *testing.T) {
	declaration, text, found := regexp.MustCompile(`stream\.Format\{Kind: "(.+)", Version: (\d+)\}`), page(t), 0
	err := fs.WalkDir(module, "asset", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(module, path)
		for _, format := range declaration.FindAllSubmatch(source, -1) {
			found++
			row := fmt.Sprintf(`of kind .%s. \| (%[2]s[ ;]|\d+; %[2]s is read)`, format[1], format[2])
			if !regexp.MustCompile(row).MatchString(text) {
				t.Errorf("docs/reference/formats.md needs a row like %s", row)
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d formats: %v", found, err)
	}
}

package lighting

import (
	"fmt"
	"go/scanner"
	"go/token"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/internal/scenekit/meshgen"
)

// bakerCode is the baker's own. The checksum of its output stands for the rest that it calls.
var bakerCode = []string{
	"*.go", "../internal/tracer/*.go", "../internal/bakefile/*.go", "../internal/uvatlas/*.go", "../../internal/scenekit/lights/daylight.go",
	"../../internal/data/lightmap/lightmap.go", "../../internal/data/lightmap/sky.go", "../../scene/bake.go",
	"../../passes/internal/bake/gather.comp", "../../internal/data/ibl/sun.go",
}

func TestTheRecipeFollowsTheBakersCode(t *testing.T) {
	sum := crc32.NewIEEE()
	for _, pattern := range bakerCode {
		names := must(filepath.Glob(pattern))
		if len(names) == 0 {
			t.Errorf("no file is like %s", pattern)
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") || name == "version.go" {
				continue
			}
			var code scanner.Scanner // It skips comments and spaces.
			text := must(os.ReadFile(name))
			code.Init(token.NewFileSet().AddFile(name, -1, len(text)), text, nil, 0)
			for _, kind, literal := code.Scan(); kind != token.EOF; _, kind, literal = code.Scan() {
				fmt.Fprintln(sum, kind, literal)
			}
		}
	}
	if got := fmt.Sprintf("%08x", sum.Sum32()); got != codeChecksum {
		t.Errorf("the baker's code has changed: set codeChecksum to %q in version.go", got)
	}
	if recipe := quick.Helper().Cook(&cook.Object{Kind: "lighting"}); !strings.Contains(recipe.Version, codeChecksum+outputChecksum) {
		t.Errorf("the recipe's version is %q", recipe.Version)
	}
}

var almostOne = 1 - math.Ldexp(1, -30)

func TestTheRecipeFollowsTheBakersOutput(t *testing.T) {
	if runtime.GOARCH != "amd64" || almostOne*almostOne-1 != float64(almostOne*almostOne)-1 {
		t.Skip("the checksum is that of amd64 without fused multiply-add")
	}
	world := yard()
	lights.AddDaylight(world)
	world.Add(lamp(vec3{2, 1, 0}, 3, 0))
	world.Add(lamp(vec3{-2, 1, 0}, 3, 4))
	place(world, matte(grey(0.5), grey(2)), meshgen.Sphere(0.5, 6), vec3{0, 1, 2})
	result, _ := bake(t, quick, world)
	if got := fmt.Sprintf("%08x", crc32.ChecksumIEEE(result.Encode())); got != outputChecksum {
		t.Errorf("the baker's output has changed: set outputChecksum to %q in version.go", got)
	}
}

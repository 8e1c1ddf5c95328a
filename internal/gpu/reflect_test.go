package gpu

import (
	_ "embed"
	"slices"
	"testing"

	"github.com/keel/keel/internal/base/spirvreflect"
)

//go:generate glslc --target-env=vulkan1.2 -O -Werror -o testdata/gather.comp.spv testdata/gather.comp
//go:embed testdata/gather.comp.spv
var gatherShader string

func TestInterfaceIsReadFromSPIRV(t *testing.T) {
	var got Interface
	succeed(t, got.read(gatherShader))
	want := Interface{Bindings: [bindingNumbers]BindingKind{SampledImage, UniformBuffer, StorageBuffer, 5: StorageImage}, Group: [3]int{4, 2, 1}}
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBrokenSPIRVIsAnError(t *testing.T) {
	module := func(words ...uint32) string { return gatherShader[:4*headerWords] + string(Bytes(words)) }
	for _, c := range []struct{ code, want string }{
		{"", "not SPIR-V"},
		{"#version 450\nvoid main() {}\n", "not SPIR-V"},
		{module(0), "cut short"},
		{module(4<<16|opDecorate, 1), "cut short"},
		{module(4<<16|opDecorate, 9, decorationBinding, 64, 4<<16|opVariable, 8, 9, 0), "binding 64 is past the limit"},
	} {
		wantError(t, new(Interface).read(c.code), c.want)
	}
}

func TestInspectionKnowsSizesFormatsAndAccess(t *testing.T) {
	d := openDevice(t)
	s := must(d.Inspect(gatherShader))(t)
	want := []Resource{
		{Resource: spirvreflect.Resource{Binding: 0, Kind: SampledImage, Plain2D: true}},
		{Resource: spirvreflect.Resource{Binding: 1, Kind: UniformBuffer, Bytes: 4}},
		{Resource: spirvreflect.Resource{Binding: 2, Kind: StorageBuffer, ReadOnly: true}},
		{spirvreflect.Resource{Binding: 5, Kind: StorageImage, WriteOnly: true, Plain2D: true, Format: 3}, "r32f"},
	}
	if !slices.Equal(s.Resources, want) || s.PushBytes != 4 || s.Group != [2]int{4, 2} {
		t.Errorf("got %+v", s)
	}
	// No word of a module, whatever it holds, makes it panic, or accept what a pipeline could not bind.
	for at := 0; at < len(gatherShader); at += 4 {
		for _, word := range []uint32{0, 1, 40, 1<<16 | opTypeImage, 1<<16 | opEntryPoint, 1<<16 | opVariable, 1 << 31, 1<<32 - 1} {
			code := gatherShader[:at] + string(BytesOf(&word)) + gatherShader[at+4:]
			var in Interface
			if _, err := d.Inspect(code); err == nil && (in.read(code) != nil || min(in.Group[0], in.Group[1]) < 1) {
				t.Errorf("with %#x at byte %d, it accepts %+v", word, at, in)
			}
		}
	}
}

func TestAPipelineIsCompiledOnce(t *testing.T) {
	d := openDevice(t)
	desc := PipelineDesc{Name: "gather", Compute: gatherShader}
	first := must(d.Pipeline(desc))(t)
	desc.Name = "the same by another name"
	again := must(d.Pipeline(desc))(t)
	desc.Constants[1] = 1
	if variant := must(d.Pipeline(desc))(t); again != first || variant == first {
		t.Errorf("the first is %p, the same again %p, and a variant %p", first, again, variant)
	}
	_, err := d.Pipeline(PipelineDesc{Name: "prose", Compute: "to be, or not to be a shader"})
	wantError(t, err, "shader prose: not SPIR-V")
}

// Parts of SPIR-V.
const headerWords, opEntryPoint, opTypeImage, opVariable, opDecorate, decorationBinding = 5, 15, 25, 59, 71, 33

package vk

import (
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

func TestStructsHaveTheLayoutOfTheCHeader(t *testing.T) {
	var c strings.Builder
	c.WriteString("#include <stddef.h>\n#include <vulkan/vulkan_core.h>\n")
	check := func(expression string, want uintptr) {
		fmt.Fprintf(&c, "_Static_assert(%s == %d, %q);\n", expression, want, expression)
	}
	for _, value := range allStructs {
		s := reflect.TypeOf(value)
		name := "Vk" + s.Name()
		check("sizeof("+name+")", s.Size())
		check("_Alignof("+name+")", uintptr(s.Align()))
		for i := 0; s.Kind() == reflect.Struct && i < s.NumField(); i++ {
			field := s.Field(i)
			member := strings.ToLower(field.Name[:1]) + field.Name[1:]
			check(fmt.Sprintf("offsetof(%s, %s)", name, member), field.Offset)
			check(fmt.Sprintf("sizeof(((%s *)0)->%s)", name, member), field.Type.Size())
		}
	}
	check("VK_STRUCTURE_TYPE_SUBMIT_INFO_2", uintptr(SubmitInfo2{}.structureType()))
	check("VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT", uintptr(ValidationFeaturesEXT{}.structureType()))
	check("VK_IMAGE_USAGE_STORAGE_BIT", uintptr(ImageUsageStorageBit))
	check("VK_API_VERSION_1_3", Version13)

	cc := exec.Command("cc", "-fsyntax-only", "-x", "c", "-")
	cc.Stdin = strings.NewReader(c.String())
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestArenaKeepsValuesAcrossChunksAndAllocatesNothingOnceWarm(t *testing.T) {
	var a Arena
	defer a.Free()
	build := func() {
		a.Reset()
		first := New(&a, BufferCreateInfo{Size: 1}, BufferCreateInfo{Size: 2})
		for range 5 {
			big := Make[uint64](&a, chunkSize/5)
			if big[len(big)-1] != 0 {
				t.Fatal("reused memory is not zero")
			}
			big[len(big)-1] = 7
		}
		if second := unsafe.Slice(first, 2)[1]; second.Size != 2 || second.SType != StructureTypeBufferCreateInfo {
			t.Fatalf("got %+v", second)
		}
	}
	if n := testing.AllocsPerRun(10, build); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestEachSystemsLoaderIsLookedForWhereItIsInstalled(t *testing.T) {
	for system, want := range map[string][]string{
		"linux": {"libvulkan.so.1"}, "windows": {"vulkan-1.dll"},
		"darwin": {"libvulkan.1.dylib", "/sdk/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib"},
	} {
		got := loaderNames(system, "/sdk")
		for _, name := range want {
			if got[0] != want[0] || !slices.Contains(got, name) {
				t.Errorf("%s looks for %q, want %q", system, got, want)
			}
		}
	}
}

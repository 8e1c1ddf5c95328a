package gpu

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// must fails the test on an error: must(f())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func wantKind(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Errorf("got %v, want an error that is %q", err, kind)
	}
}

// openDevice fails the test if there is no device, or if validation has anything to say by its end.
func openDevice(t *testing.T) *Device {
	t.Helper()
	d := must(Open(Options{Validate: true}))(t)
	t.Cleanup(func() { succeed(t, d.Close()) })
	return d
}

func TestValidationReportsAHazard(t *testing.T) {
	d := openDevice(t)
	b := must(d.NewBuffer(BufferDesc{Name: "contested", Bytes: 64, Usage: CopyTarget}, Memory{}))(t)
	defer b.Close()
	fillTwice := func(between ...Barrier) error {
		succeed(t, d.Setup(func(c *Commands) {
			c.Fill(b, 1)
			c.Barriers(between...)
			c.Fill(b, 2)
		}))
		succeed(t, d.Flush())
		return d.ValidationErrors()
	}
	err := fillTwice()
	wantError(t, err, "WRITE_AFTER_WRITE")
	wantError(t, err, "contested")
	succeed(t, fillTwice(Barrier{Before: CopyTarget.Scope(false), After: CopyTarget.Scope(false)}))
}

func TestCloseReportsALeak(t *testing.T) {
	d := must(Open(Options{Validate: true}))(t)
	must(d.NewBuffer(BufferDesc{Name: "forgotten", Bytes: 64, Usage: CopyTarget}, Memory{}))(t)
	wantError(t, d.Close(), "has not been destroyed")
}

func TestOpenTakesTheFirstDeviceListedOrTheOneNamed(t *testing.T) {
	best := must(Devices(nil))(t)[0]
	if best.Name == "" || best.Lacks != "" || best.MemoryBytes == 0 || !strings.HasPrefix(best.Vulkan, "1.") {
		t.Fatalf("the best device is %+v", best)
	}
	for _, name := range []string{"", strings.ToUpper(best.Name)} {
		d := must(Open(Options{Name: name}))(t)
		if d.Info != best {
			t.Errorf("%q opens %+v, want %+v", name, d.Info, best)
		}
		succeed(t, d.Close())
	}
	_, err := Open(Options{Name: "abacus"})
	if wantError(t, err, best.Name); !errors.Is(err, ErrNoDevice) {
		t.Errorf("%v is not ErrNoDevice", err)
	}
}

func TestChoiceOfDevice(t *testing.T) {
	all := []adapter{
		{Info: Info{Name: "Old Card", Kind: "discrete", Lacks: "Vulkan 1.3"}},
		{Info: Info{Name: "llvmpipe (LLVM 14)", Driver: "llvmpipe Mesa 22", Kind: "cpu", Lacks: "descriptor indexing"}},
		{Info: Info{Name: "llvmpipe (LLVM 15)", Driver: "llvmpipe Mesa 25", Kind: "cpu"}},
		{Info: Info{Name: "Laptop Chip", Driver: "Mesa 24", Kind: "integrated"}},
		{Info: Info{Name: "Big Card", Driver: "Vendor 550", Kind: "discrete"}},
		{Info: Info{Name: "Twin Card", Driver: "Vendor 550", Kind: "discrete"}},
	}
	sortBestFirst(all)
	var order []string
	for _, a := range all {
		order = append(order, a.Name)
	}
	if want := []string{"Big Card", "Twin Card", "Laptop Chip", "llvmpipe (LLVM 15)", "Old Card", "llvmpipe (LLVM 14)"}; !slices.Equal(order, want) {
		t.Errorf("the order is %q, want %q", order, want)
	}
	for name, want := range map[string]string{"": "Big Card", "card": "Big Card", "TWIN": "Twin Card", "mesa": "Laptop Chip", "lavapipe": "llvmpipe (LLVM 15)"} {
		if got := must(choose(all, name))(t); got.Name != want {
			t.Errorf("%q picks %s, want %s", name, got.Name, want)
		}
	}
	_, err := choose(all, "old")
	wantError(t, err, "Old Card lacks Vulkan 1.3")
	_, err = choose(all[4:], "")
	wantError(t, err, "Old Card lacks Vulkan 1.3")
	wantKind(t, err, ErrNoDevice)
	wantKind(t, err, ErrUnsupported)
}

func TestOnlyWhatTwoQueuesShareIsConcurrent(t *testing.T) {
	d := Device{core: &core{}}
	defer d.arena.Free()
	d.families, d.AsyncCompute = []uint32{0, 2}, true
	if mode, count, _ := d.sharing(d.scratch(), true, false); mode != vk.SharingModeConcurrent || count != 2 {
		t.Errorf("shared: mode %v among %d families", mode, count)
	}
	if mode, _, _ := d.sharing(d.scratch(), false, false); mode != vk.SharingModeExclusive {
		t.Errorf("not shared: mode %v", mode)
	}
	d.families = []uint32{0, 2, 1}
	for transferred, want := range map[bool]uint32{false: 2, true: 3} {
		if _, count, _ := d.sharing(d.scratch(), true, transferred); count != want {
			t.Errorf("with a transfer queue, %d families share it, want %d", count, want)
		}
	}
	d.families = []uint32{1, 1}
	if mode, _, _ := d.sharing(d.scratch(), true, false); mode != vk.SharingModeExclusive {
		t.Errorf("two queues of one family: mode %v", mode)
	}
	d.families, d.AsyncCompute = []uint32{0}, false
	if mode, _, _ := d.sharing(d.scratch(), true, false); mode != vk.SharingModeExclusive {
		t.Errorf("one queue: mode %v", mode)
	}
}

func TestWhatADeviceCannotMakeIsRefusedByName(t *testing.T) {
	d := openDevice(t)
	for want, desc := range map[string]ImageDesc{
		"flat would be 8x0":                   {Name: "flat", Format: RGBA8, Width: 8, Usage: Sampled},
		"vast would be":                       {Name: "vast", Format: RGBA8, Width: d.MaxImageSize() + 1, Height: 1, Usage: Sampled},
		"VK_FORMAT_D32_SFLOAT as paint needs": {Name: "paint", Format: D32F, Width: 1, Height: 1, Usage: ColorTarget},
	} {
		_, err := d.NewImage(desc, Memory{})
		wantError(t, err, want)
		wantKind(t, err, ErrUnsupported)
	}
	_, err := d.NewBuffer(BufferDesc{Name: "vast", Bytes: d.MaxBufferBytes() + 1, Usage: StorageRead}, Memory{})
	wantError(t, err, "vast would take")
	wantKind(t, err, ErrUnsupported)
	_, err = d.Allocate("a petabyte", Needs{Size: 1 << 50, Align: 1})
	wantError(t, err, "a petabyte (1073741824 MiB): out of memory")
	wantKind(t, err, ErrOutOfMemory)
}

func TestValidationLeavesOutWhatOthersAskTheDeviceFor(t *testing.T) {
	var in instance
	in.hear("vkGetDeviceProcAddr(): pName is trying to grab vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR which is an instance level function")
	in.hear("vkCmdDispatch(): a hazard")
	if err := in.ValidationErrors(); err == nil || err.Error() != "validation gave 1 messages, first: vkCmdDispatch(): a hazard" {
		t.Errorf("got %v", err)
	}
}

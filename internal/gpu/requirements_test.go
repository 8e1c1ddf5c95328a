package gpu

import (
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

func TestBindlessFeaturesAreRequiredAndNamedInPlainWords(t *testing.T) {
	d := openDevice(t)
	forHosts := must(lend(d, nil).Requirements())(t)
	for name, want := range map[string]string{
		"bufferDeviceAddress":                          "buffer device addresses",
		"descriptorIndexing":                           "descriptor indexing",
		"descriptorBindingPartiallyBound":              "partly bound descriptor arrays",
		"descriptorBindingSampledImageUpdateAfterBind": "updates to texture descriptors after binding",
		"descriptorBindingUpdateUnusedWhilePending":    "updates to unused descriptors while a frame is in flight",
		"runtimeDescriptorArray":                       "descriptor arrays of run-time size",
		"shaderSampledImageArrayNonUniformIndexing":    "non-uniform indexing of texture arrays",
	} {
		if !slices.ContainsFunc(forHosts.Features, func(f Feature) bool { return f.Name == name && !f.Optional }) {
			t.Errorf("a host is not told that it must enable %s", name)
		}
		features := featureChain(d.scratch())
		d.vk.GetPhysicalDeviceFeatures2(d.physical, features)
		flag, _, _ := findFeature(features, name)
		*flag = vk.Bool(0)
		if got := new(Requirements).meet(d.extensions, features); got != want {
			t.Errorf("without %s, the device lacks %q, want %q", name, got, want)
		}
	}
}

func TestADeviceThatFallsShortSaysWhatItLacksAndWhatToDo(t *testing.T) {
	owner, usual := openDevice(t), requirements
	defer func() { requirements = usual }()
	requirements = slices.Clone(usual)
	requirements[0].name, requirements[0].what = "VK_KEEL_absent", "an abacus"

	listed := must(Devices(nil))(t)
	if i := slices.IndexFunc(listed, func(d Info) bool { return d.Name == owner.Name }); listed[i].Lacks != "an abacus" || listed[i].Advice != owner.upgradeAdvice() {
		t.Errorf("it is listed as %+v", listed[i])
	}
	want := owner.Name + " lacks an abacus; " + owner.upgradeAdvice()
	_, ofOpen := Open(Options{Name: owner.Name})
	_, ofHost := lend(owner, nil).Requirements()
	for _, err := range []error{ofOpen, ofHost} {
		wantError(t, err, want)
		wantKind(t, err, ErrUnsupported)
	}
	wantKind(t, ofOpen, ErrNoDevice)
}

func TestAdviceSuitsTheDevice(t *testing.T) {
	for name, want := range map[string]string{
		"llvmpipe (LLVM 15.0.6, 256 bits)": "use the lavapipe of Mesa 23.2 or newer, which `./keel.sh demo` fetches on Debian 12",
		"Intel(R) HD Graphics 5500":        "update its driver",
	} {
		if a := (adapter{Info: Info{Name: name}}); a.upgradeAdvice() != want {
			t.Errorf("%s gets %q, want %q", name, a.upgradeAdvice(), want)
		}
	}
}

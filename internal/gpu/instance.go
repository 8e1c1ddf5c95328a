// Package gpu wraps Vulkan in the few objects that a renderer needs: a device with one or two
// queues, memory, buffers, images, pipelines and command recording.
//
// A [Device] is a handle, which one goroutine may use at a time, with the recorders made from it.
// [Device.Fork] gives another. Buffers, images, samplers and pipelines pass freely between handles.
package gpu

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const (
	debugExtension  = "VK_EXT_debug_utils"
	validationLayer = "VK_LAYER_KHRONOS_validation"
)

var driverAdvice = cmp.Or(map[string]string{
	"windows": "install the latest driver from your GPU's maker",
	"darwin":  "install the Vulkan SDK, with a driver for Vulkan 1.3",
}[runtime.GOOS], "install your GPU's Vulkan driver, or libvulkan1 and mesa-vulkan-drivers to draw on the CPU")

type instance struct {
	vk       *vk.Table
	arena    vk.Arena
	handle   vk.Instance
	borrowed bool // Whether the instance and the device are the host's.
	labels   bool // Whether objects and commands can be named.

	window      *Window
	surface     vk.SurfaceKHR
	colorSpaces bool // Whether a surface may offer more than sRGB.

	listener  *vk.Listener
	messenger vk.DebugUtilsMessengerEXT
	mutex     sync.Mutex
	messages  []string
}

func (in *instance) open(validate bool, window *Window) (err error) {
	if in.vk, err = vk.Load(); err != nil {
		return fmt.Errorf("%w: %w; %s", ErrNoDevice, err, driverAdvice)
	}
	a := in.scratch()
	info := vk.New(a, vk.InstanceCreateInfo{
		PApplicationInfo: vk.New(a, vk.ApplicationInfo{PEngineName: a.String("Keel"), ApiVersion: vk.Version13}),
	})
	offered := extensionNames(func(n *uint32, p *vk.ExtensionProperties) vk.Result {
		return in.vk.EnumerateInstanceExtensionProperties(nil, n, p)
	})
	var extensions []string
	if in.labels = validate || slices.Contains(offered, debugExtension); in.labels {
		extensions = append(extensions, debugExtension)
	}
	if slices.Contains(offered, "VK_KHR_portability_enumeration") {
		extensions = append(extensions, "VK_KHR_portability_enumeration")
		info.Flags = vk.InstanceCreateEnumeratePortabilityBitKHR
	}
	if in.window = window; window != nil {
		for _, name := range window.Extensions {
			if !slices.Contains(offered, name) {
				return Unsupported("%w: the window needs %s, which no driver offers; %s", ErrNoDevice, name, driverAdvice)
			}
		}
		extensions = append(extensions, window.Extensions...)
		if in.colorSpaces = slices.Contains(offered, colorSpaceExtension); in.colorSpaces {
			extensions = append(extensions, colorSpaceExtension)
		}
	}
	if validate {
		isValidation := func(l vk.LayerProperties) bool { return vk.GoString(l.LayerName[:]) == validationLayer }
		if !slices.ContainsFunc(enumerate(in.vk.EnumerateInstanceLayerProperties), isValidation) {
			return Unsupported("validation needs the layer %s; install vulkan-validationlayers", validationLayer)
		}
		extensions = append(extensions, "VK_EXT_validation_features")
		info.EnabledLayerCount, info.PpEnabledLayerNames = 1, a.Strings([]string{validationLayer})
		info.PNext = vk.Next(a, vk.ValidationFeaturesEXT{
			EnabledValidationFeatureCount: 1,
			PEnabledValidationFeatures:    vk.Plain(a, vk.ValidationFeatureEnableSynchronizationValidationEXT),
		})
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), a.Strings(extensions)

	created := vk.Plain(a, vk.Instance(0))
	if result := in.vk.CreateInstance(info, created); result != vk.Success {
		return fmt.Errorf("%w: %w; %s", ErrNoDevice, check(result, "no driver started"), driverAdvice)
	}
	in.handle = *created
	in.vk.LoadInstance(in.handle)
	if validate {
		err = in.listen()
	}
	if err == nil && window != nil {
		err = in.newSurface()
	}
	return err
}

// listen gathers what validation says, for ValidationErrors.
func (in *instance) listen() (err error) {
	in.listener = vk.NewListener(in.hear)
	in.messenger, err = create(in.vk.CreateDebugUtilsMessengerEXT, in.handle, vk.New(in.scratch(), in.listener.CreateInfo()), "messenger")
	return err
}

// hear leaves out a warning that is not about Keel: with NVIDIA's driver, something else asks the device for a command of video encoding.
func (in *instance) hear(message string) {
	if strings.Contains(message, "vkGetDeviceProcAddr(): pName is trying to grab") && strings.Contains(message, "Video") {
		return
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.messages = append(in.messages, message)
}

func (in *instance) close() {
	in.closeSurface()
	if in.messenger != 0 {
		in.vk.DestroyDebugUtilsMessengerEXT(in.handle, in.messenger)
	}
	if in.handle != 0 && !in.borrowed {
		in.vk.DestroyInstance(in.handle)
	}
	if in.listener != nil {
		in.listener.Close()
	}
	in.arena.Free()
}

// scratch returns the arena, emptied: what an earlier caller built in it is gone.
func (in *instance) scratch() *vk.Arena {
	in.arena.Reset()
	return &in.arena
}

// ValidationErrors returns what validation has said since the last call, as one error, or nil.
func (in *instance) ValidationErrors() error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if len(in.messages) == 0 {
		return nil
	}
	err := fmt.Errorf("validation gave %d messages, first: %s", len(in.messages), in.messages[0])
	in.messages = nil
	return err
}

// enumerate runs Vulkan's idiom of asking for a count and then a list. A failure gives no list.
func enumerate[T any](query func(*uint32, *T) vk.Result) []T {
	var n uint32
	if query(&n, nil) < 0 || n == 0 {
		return nil
	}
	list := make([]T, n)
	if query(&n, &list[0]) < 0 {
		return nil
	}
	return list[:n]
}

func extensionNames(query func(*uint32, *vk.ExtensionProperties) vk.Result) (names []string) {
	for _, e := range enumerate(query) {
		names = append(names, vk.GoString(e.ExtensionName[:]))
	}
	return names
}

// create calls one of Vulkan's vkCreate commands.
func create[Parent, Info, Handle any](command func(Parent, *Info, *Handle) vk.Result, parent Parent, info *Info, what string) (Handle, error) {
	var handle, none Handle
	if err := check(command(parent, info, &handle), what); err != nil {
		return none, err // A command that fails may leave anything in the handle.
	}
	return handle, nil
}

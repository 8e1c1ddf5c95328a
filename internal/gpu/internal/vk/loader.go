package vk

/*
#cgo linux LDFLAGS: -ldl
#include <stdint.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
static void *keelEntryPoint(const char *path) {
	HMODULE library = LoadLibraryA(path);
	return library ? (void *)GetProcAddress(library, "vkGetInstanceProcAddr") : 0;
}
#else
#include <dlfcn.h>
static void *keelEntryPoint(const char *path) {
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	return library ? dlsym(library, "vkGetInstanceProcAddr") : 0;
}
#endif

static void *keelAddress(uintptr_t f) { return (void *)f; }

static void *keelProcAddr(void *f, uint64_t object, const char *name) {
	return ((void *(*)(uint64_t, const char *))f)(object, name);
}
*/
import "C"

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"
)

// Load opens the system's Vulkan loader, and finds the commands that need no instance.
// The loader stays open for the life of the process.
func Load() (*Table, error) {
	names := loaderNames(runtime.GOOS, os.Getenv("VULKAN_SDK"))
	for _, name := range names {
		path := C.CString(name)
		t := &Table{pGetInstanceProcAddr: C.keelEntryPoint(path)}
		C.free(unsafe.Pointer(path))
		if t.pGetInstanceProcAddr != nil {
			t.findGlobal(finder(t.pGetInstanceProcAddr, 0))
			return t, nil
		}
	}
	return nil, fmt.Errorf("the loader %s is not installed", names[0])
}

// loaderNames lists where a system may have its loader, best first.
func loaderNames(system, sdk string) []string {
	switch system {
	case "windows":
		return []string{"vulkan-1.dll"}
	case "darwin":
		// It ships none, and dlopen looks neither where the SDK installs one nor where Homebrew does.
		const loader = "libvulkan.1.dylib"
		names := []string{loader, "@executable_path/../Frameworks/" + loader}
		if sdk != "" {
			names = append(names, sdk+"/lib/"+loader)
		}
		return append(names, "/usr/local/lib/"+loader, "/opt/homebrew/lib/"+loader)
	}
	return []string{"libvulkan.so.1", "libvulkan.so"}
}

// LoadFrom returns a table for an instance that someone else made with a vkGetInstanceProcAddr.
func LoadFrom(getInstanceProcAddr uintptr) *Table {
	return &Table{pGetInstanceProcAddr: C.keelAddress(C.uintptr_t(getInstanceProcAddr))}
}

// HasInstance11 reports whether the instance has Vulkan 1.1's commands.
func (t *Table) HasInstance11() bool { return t.pGetPhysicalDeviceProperties2 != nil }

// HasInstance13 reports whether it has Vulkan 1.3's. A device of 1.3 does not promise that.
func (t *Table) HasInstance13() bool { return t.pGetPhysicalDeviceToolProperties != nil }

// HasDebugUtils reports whether the instance has VK_EXT_debug_utils.
func (t *Table) HasDebugUtils() bool { return t.pSetDebugUtilsObjectNameEXT != nil }

// HasDevice13 reports whether the device has Vulkan 1.3's commands, and push descriptors.
func (t *Table) HasDevice13() bool {
	return t.pQueueSubmit2 != nil && t.pCmdPushDescriptorSetKHR != nil
}

// HasStructures reports whether the device has VK_KHR_acceleration_structure.
func (t *Table) HasStructures() bool { return t.pCmdBuildAccelerationStructuresKHR != nil }

// LoadInstance finds the commands of an instance.
func (t *Table) LoadInstance(instance Instance) {
	t.findInstance(finder(t.pGetInstanceProcAddr, uint64(instance)))
}

// LoadDevice finds the commands of a device, which then bypass the loader.
func (t *Table) LoadDevice(instance Instance, device Device) {
	getDeviceProcAddr := finder(t.pGetInstanceProcAddr, uint64(instance))("vkGetDeviceProcAddr")
	t.findDevice(finder(getDeviceProcAddr, uint64(device)))
}

func finder(getProcAddr unsafe.Pointer, object uint64) func(string) unsafe.Pointer {
	return func(name string) unsafe.Pointer {
		text := C.CString(name)
		defer C.free(unsafe.Pointer(text))
		return C.keelProcAddr(getProcAddr, C.uint64_t(object), text)
	}
}

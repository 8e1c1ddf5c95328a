//go:build wayland && !nowindow

package window

/*
#cgo LDFLAGS: -Wl,--wrap=wl_proxy_get_version -lwayland-client
#include <stdint.h>

// GLFW 3.3.10 asks for the version of the seat even when there is none, as on a compositor without
// input devices, and crashes. The linker sends that call here.
uint32_t __real_wl_proxy_get_version(void *proxy);
uint32_t __wrap_wl_proxy_get_version(void *proxy) { return proxy ? __real_wl_proxy_get_version(proxy) : 0; }
*/
import "C"

const onWayland = true

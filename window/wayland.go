//go:build wayland && !nowindow

package window

/*
#cgo LDFLAGS: -Wl,--wrap=wl_proxy_get_version -lwayland-client
#include <poll.h>
#include <wayland-client.h>

// Package glfw links these.
struct wl_display *glfwGetWaylandDisplay(void);
struct wl_surface *glfwGetWaylandWindow(void *window);

// GLFW 3.3.10 asks for the version of the seat even when there is none, as on a compositor without
// input devices, and crashes. The linker sends that call here.
uint32_t __real_wl_proxy_get_version(void *proxy);
uint32_t __wrap_wl_proxy_get_version(void *proxy) { return proxy ? __real_wl_proxy_get_version(proxy) : 0; }

// The frame callback has a queue of its own, so that any thread may wait for it. A program has one window.
static struct wl_event_queue *queue;
static struct wl_callback *pending;

static void keelFrameDone(void *data, struct wl_callback *callback, uint32_t time) {
	wl_callback_destroy(callback);
	pending = NULL;
}

static const struct wl_callback_listener listener = {keelFrameDone};

// keelAwaitFrame waits for one batch of events, and returns whether the callback is still to come.
static int keelAwaitFrame(int milliseconds) {
	struct wl_display *display = glfwGetWaylandDisplay();
	if (pending && wl_display_prepare_read_queue(display, queue) == 0) {
		struct pollfd socket = {wl_display_get_fd(display), POLLIN};
		wl_display_flush(display);
		if (poll(&socket, 1, milliseconds) > 0) {
			wl_display_read_events(display);
		} else {
			wl_display_cancel_read(display);
		}
	}
	return pending && wl_display_dispatch_queue_pending(display, queue) >= 0 && pending;
}

// keelRequestFrame asks to be told when the compositor wants the frame after the next one presented.
static void keelRequestFrame(void *window) {
	if (pending) {
		return;
	}
	if (!queue) {
		queue = wl_display_create_queue(glfwGetWaylandDisplay());
	}
	struct wl_surface *surface = wl_proxy_create_wrapper(glfwGetWaylandWindow(window));
	wl_proxy_set_queue((struct wl_proxy *)surface, queue);
	pending = wl_surface_frame(surface);
	wl_callback_add_listener(pending, &listener, NULL);
	wl_proxy_wrapper_destroy(surface);
}

static void keelForgetFrame(void) {
	if (pending) {
		keelFrameDone(NULL, pending, 0);
	}
	if (queue) {
		wl_event_queue_destroy(queue);
		queue = NULL;
	}
}
*/
import "C"

import "time"

const onWayland = true

// hiddenFrameTime is longer than any display's refresh. A compositor asks for no frames of a window that it does not show.
const hiddenFrameTime = 100 * time.Millisecond

func (w *Window) refreshWaiter() func() {
	return func() {
		for end := time.Now().Add(hiddenFrameTime); time.Now().Before(end); {
			if C.keelAwaitFrame(C.int(max(time.Until(end).Milliseconds(), 1))) == 0 {
				break
			}
		}
		C.keelRequestFrame(w.glfw.Handle())
	}
}

func closeRefreshWaiter() { C.keelForgetFrame() }

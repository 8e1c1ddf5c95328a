//go:build !nowindow

package window

/*
#include <stdint.h>

// Package glfw links these. Its own Init logs a missing display and then panics at the next call,
// and its CreateWindowSurface returns the address of a Go variable as an integer.
int glfwInit(void);
int glfwGetError(const char **description);
void *glfwSetErrorCallback(void *callback);
int glfwCreateWindowSurface(uintptr_t instance, void *window, const void *allocator, uint64_t *surface);

// Each returns the description of a failure, or null.
static const char *keelFailure(int failed, void *callback) {
	const char *description = 0;
	glfwGetError(&description);
	glfwSetErrorCallback(callback);
	return !failed ? 0 : description ? description : "GLFW gave no reason";
}

static const char *keelInit(void) {
	void *callback = glfwSetErrorCallback(0);
	return keelFailure(!glfwInit(), callback);
}

static const char *keelSurface(uintptr_t instance, void *window, uint64_t *surface) {
	void *callback = glfwSetErrorCallback(0);
	return keelFailure(glfwCreateWindowSurface(instance, window, 0, surface) != 0, callback);
}
*/
import "C"

import (
	"errors"
	"runtime"
	"strings"
)

// Most systems take window calls only from the thread that started the program.
func init() { runtime.LockOSThread() }

func failure(description *C.char) error {
	if description == nil {
		return nil
	}
	return errors.New(strings.TrimSpace(C.GoString(description)))
}

func initGLFW() error { return failure(C.keelInit()) }

func (w *Window) newSurface(instance uintptr) (uint64, error) {
	var surface C.uint64_t
	err := failure(C.keelSurface(C.uintptr_t(instance), w.glfw.Handle(), &surface))
	return uint64(surface), err
}

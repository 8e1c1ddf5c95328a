// Package window opens a window with GLFW, for a renderer to present to, and gathers its input.
// It is a convenience: [engine.Window] takes a window of any library.
//
// On Linux it uses X11, or Wayland when built with -tags wayland. With -tags nowindow it is empty,
// and needs neither.
//
// Everything in it must be called from the main goroutine.
package window

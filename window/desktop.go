//go:build !wayland && !nowindow

package window

const onWayland = false

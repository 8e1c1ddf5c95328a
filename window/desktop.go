//go:build !wayland && !nowindow

package window

const onWayland = false

func (*Window) refreshWaiter() func() { return nil }

func closeRefreshWaiter() {}

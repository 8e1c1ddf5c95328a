//go:build !nowindow

package window

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Buttons lists the names of the keys, the mouse's buttons and the two turns of its wheel.
// A key is named for its place on a US keyboard, so W, A, S and D lie together in any layout.
func Buttons() []string {
	names := slices.AppendSeq([]string{wheelUp, wheelDown}, maps.Values(keyNames))
	names = slices.AppendSeq(names, maps.Values(mouseNames))
	slices.Sort(names)
	return names
}

const wheelUp, wheelDown = "wheel-up", "wheel-down"

var mouseNames = map[glfw.MouseButton]string{
	glfw.MouseButtonLeft: "mouse-left", glfw.MouseButtonRight: "mouse-right", glfw.MouseButtonMiddle: "mouse-middle",
	glfw.MouseButton4: "mouse-4", glfw.MouseButton5: "mouse-5",
}

var keyNames = func() map[glfw.Key]string {
	names := map[glfw.Key]string{
		glfw.KeySpace: "space", glfw.KeyEscape: "escape", glfw.KeyEnter: "enter", glfw.KeyTab: "tab",
		glfw.KeyBackspace: "backspace", glfw.KeyInsert: "insert", glfw.KeyDelete: "delete",
		glfw.KeyLeft: "left", glfw.KeyRight: "right", glfw.KeyUp: "up", glfw.KeyDown: "down",
		glfw.KeyPageUp: "page-up", glfw.KeyPageDown: "page-down", glfw.KeyHome: "home", glfw.KeyEnd: "end",
		glfw.KeyCapsLock: "caps-lock", glfw.KeyPrintScreen: "print-screen", glfw.KeyPause: "pause",
		glfw.KeyLeftShift: "left-shift", glfw.KeyLeftControl: "left-ctrl", glfw.KeyLeftAlt: "left-alt",
		glfw.KeyRightShift: "right-shift", glfw.KeyRightControl: "right-ctrl", glfw.KeyRightAlt: "right-alt",
		glfw.KeyKPAdd: "pad-plus", glfw.KeyKPSubtract: "pad-minus", glfw.KeyKPMultiply: "pad-times",
		glfw.KeyKPDivide: "pad-divide", glfw.KeyKPDecimal: "pad-point", glfw.KeyKPEnter: "pad-enter",
	}
	for _, char := range "0123456789',-./;=[\\]`" { // The code of a key that prints is its character.
		names[glfw.Key(char)] = string(char)
	}
	for i := range 26 {
		names[glfw.KeyA+glfw.Key(i)] = string(rune('a' + i))
	}
	for i := range 12 {
		names[glfw.KeyF1+glfw.Key(i)] = "f" + strconv.Itoa(i+1)
	}
	for i := range 10 {
		names[glfw.KeyKP0+glfw.Key(i)] = "pad-" + strconv.Itoa(i)
	}
	return names
}()

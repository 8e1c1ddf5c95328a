package gltf

import (
	"errors"
	"fmt"
)

// fileError is an error about a whole file, worded to follow its name: "is empty".
type fileError string

func (v fileError) Error() string { return string(v) }

// warn adds a line to the scene's warnings, unless it is there already.
func (l *loader) warn(format string, args ...any) {
	line := l.scene.Name + ": " + fmt.Sprintf(format, args...)
	if !l.warned[line] {
		l.warned[line] = true
		l.scene.Warnings = append(l.scene.Warnings, line)
	}
}

// label names a thing in a message: by its name if it has one, and else by its index.
func label(kind string, index int, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, index)
	}
	return fmt.Sprintf("%s %.200q", kind, name)
}

// elementError is an error in a thing of the document.
type elementError struct {
	label string
	cause error
}

func (f elementError) Error() string { return f.label + ": " + f.cause.Error() }
func (f elementError) Unwrap() error { return f.cause }

// located says in which thing an error lies, unless it names one already: a missing
// image is the image's fault, whichever node, mesh and material led to it.
func located(label string, err error) error {
	if err == nil || errors.As(err, new(elementError)) {
		return err
	}
	return elementError{label, err}
}

// oneLine makes text from a file fit to appear in a message without quotes.
func oneLine(text string) string {
	quoted := fmt.Sprintf("%.80q", text)
	return quoted[1 : len(quoted)-1]
}

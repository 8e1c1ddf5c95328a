package studio

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// command is all that the page can ask for. Do says which of the other fields count.
type command struct {
	Do          string
	Item, Field string
	Value       any
	// Gesture is alike for the edits that are undone together.
	Gesture string
	Place   mgl64.Vec2
	Motion  motion
}

// outcome is the answer to a command.
type outcome struct {
	// Revision is that of the first picture to show it, and State the number of the first state.
	Revision int    `json:"revision"`
	State    int    `json:"state"`
	Message  string `json:"message,omitempty"`
	// Error says why it was refused. The request itself was sound, so its status is still OK.
	Error string `json:"error,omitempty"`
}

// comparison is what the renderer draws beside the picture.
type comparison struct {
	with string // Empty, keptLook or pathTracer.
	kept table
	// inScene says that the scene shows the kept look, and not the document.
	inScene bool
}

const (
	keptLook   = "kept"
	pathTracer = "traced"
)

// run does a command, or takes a file.
func (s *Studio) run(do func() (message string, err error)) (o outcome) {
	err := s.change(func() (err error) {
		o.Message, err = do()
		s.view.last = s.camera()
		o.Revision, o.State = s.revisions.Picture, s.changed.count+1
		return err
	})
	if err != nil {
		o.Error = err.Error()
	}
	return o
}

func (s *Studio) do(c command) (message string, err error) {
	d := s.document
	word, _ := c.Value.(string)
	switch c.Do {
	case "set":
		err = s.set(c.Item, c.Field, c.Value, c.Gesture)
	case "undo":
		err = d.travel(&d.undo, &d.redo, s.show)
	case "redo":
		err = d.travel(&d.redo, &d.undo, s.show)
	case "save":
		message, err = s.save()
	case "revert":
		d.conflicts = nil
		err = s.replace("reverting", d.saved)
		s.reloadSoon()
	case "resolve":
		if word == "theirs" {
			err = s.replace("taking the file's values", d.withTheirs())
		}
		if err == nil {
			d.conflicts = nil
		}
	case "add-light":
		err = s.addLamp(word)
	case "bookmark":
		err = s.edit("adding a bookmark", "", s.addBookmark)
	case "drag":
		err = s.dragLamp(s.live.node(c.Item), c.Place, c.Gesture)
	default:
		err = s.look(c, word)
	}
	return message, err
}

// look does the commands that are no edits, but for a swap.
func (s *Studio) look(c command, word string) error {
	switch c.Do {
	case "select":
		s.selectItem(c.Item)
	case "click":
		s.click = &click{c.Place, word}
	case "search":
		s.search = word
	case "outline":
		s.outlined = c.Value == true
		s.outline()
	case "move":
		s.move(c.Motion)
	case "frame":
		s.frameSelection()
	case "compare":
		if !slices.Contains([]string{"", keptLook, pathTracer}, word) {
			return fmt.Errorf("there is no %.60q to compare with", word)
		}
		s.compare.with = word
	case "keep", "swap":
		present := s.document.values
		if c.Do == "swap" {
			if err := s.replace("swapping the looks", s.compare.kept); err != nil {
				return err
			}
		}
		s.compare.kept = present
		s.redraw(regraded)
		s.revisions.Framed = s.revisions.Picture
	default:
		return fmt.Errorf("there is no command %.60q", c.Do)
	}
	return nil
}

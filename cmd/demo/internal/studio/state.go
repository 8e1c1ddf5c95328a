package studio

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/keel/keel/internal/base/tomlfile"
)

// state is all that the page shows, but for the pictures.
type state struct {
	Number int `json:"number"`
	// Revision is that of the picture which shows it.
	Revision int    `json:"revision"`
	File     string `json:"file"`
	Folder   string `json:"folder"`
	Device   string `json:"device"`
	Loading  bool   `json:"loading"`
	Unsaved  bool   `json:"unsaved"`
	// Text is the stage while it is unsaved, so that the page can offer it if the studio stops.
	Text string `json:"text"`
	// Undo and Redo say what those would do, or are empty.
	Undo      string   `json:"undo"`
	Redo      string   `json:"redo"`
	Problem   string   `json:"problem"`
	Conflicts []string `json:"conflicts"`
	Warnings  []string `json:"warnings"`

	Through   string     `json:"through"`
	Outliner  []*heading `json:"outliner"`
	Inspector panel      `json:"inspector"`
	Grade     panel      `json:"grade"`
	Settings  panel      `json:"settings"`
}

func (s *Studio) state() state {
	_ = s.showDocument() // It was shown before.
	d := s.document
	st := state{
		Number: s.changed.count, Revision: s.revisions.Picture, File: filepath.Base(d.file.Path), Device: s.renderer.Device().Name, Unsaved: d.unsaved(),
		Folder: filepath.Base(s.folder()), Loading: s.loading,
		Conflicts: d.conflictPlaces(), Warnings: slices.Concat(s.live.World.Warnings, s.frameWarnings), Through: s.view.through,
		Outliner: s.outliner(), Inspector: s.panel(s.item), Grade: s.panel("grade"), Settings: s.panel("settings"),
	}
	if st.Unsaved {
		st.Text, _ = tomlfile.Update(d.file.Text, d.values) // The scene was revised from it.
	}
	if len(d.undo) > 0 {
		st.Undo = d.undo[len(d.undo)-1].label
	}
	if len(d.redo) > 0 {
		st.Redo = d.redo[len(d.redo)-1].label
	}
	if err := errors.Join(s.problem, s.failure); err != nil {
		st.Problem = err.Error()
	}
	return st
}

package settings

import (
	"testing"
	"testing/fstest"
)

func TestLoadFromAnFS(t *testing.T) {
	s := Multiplayer()
	err := s.LoadFS(fstest.MapFS{"game/video.toml": {Data: []byte("inset-shadows = 7")}}, "game/video.toml")
	if err != nil || s.InsetShadows != 7 {
		t.Errorf("%d inset shadows, and %v", s.InsetShadows, err)
	}
}

package dialog

import (
	"encoding/binary"
	"encoding/json"
	"fmt"

	"github.com/keel/keel/asset/stream"
)

var (
	bankFormat     = stream.Format{Kind: "dialog bank", Version: 1}
	contentsFormat = stream.Format{Kind: "dialog contents", Version: 1}
)

// Where the tables of contents lie in the output folder.
const (
	charactersFolder = "dialog/characters"
	scriptsFolder    = "dialog/scripts"
	contentsSuffix   = ".toc"
)

// contents is all that stays in memory of a character or a script.
type contents struct {
	Rate   int            `json:"rate"`
	Events map[string]int `json:"events,omitempty"` // How many lines each has.
	Banks  []string       `json:"banks"`            // Paths from the output folder.
}

// bank is some of a character's lines, or a batch of a script.
type bank struct{ lines []bankLine }

// bankLine is a line as a bank holds it.
type bankLine struct {
	Number   int    `json:"number"` // Among the lines of its event, or of its script.
	Speaker  string `json:"speaker,omitempty"`
	Event    string `json:"event,omitempty"`
	Subtitle string `json:"subtitle,omitempty"`
	Face     *face  `json:"face,omitempty"`
	Samples  int    `json:"samples"`
	Pause    int    `json:"pause,omitempty"` // Samples of silence after it.

	pcm []byte // Signed 16-bit, little-endian.
}

// encodeBank returns a payload: the length of an index, the index as JSON, and each take's samples.
func encodeBank(takes []bankLine) ([]byte, error) {
	index, err := json.Marshal(takes)
	payload := append(binary.LittleEndian.AppendUint32(nil, uint32(len(index))), index...)
	for _, t := range takes {
		payload = append(payload, t.pcm...)
	}
	return payload, err
}

var errLayout = fmt.Errorf("%w: its parts do not fit together; cook it again", stream.ErrCorrupt)

func parseBank(payload []byte) (*bank, error) {
	if len(payload) < 4 || int64(binary.LittleEndian.Uint32(payload)) > int64(len(payload)-4) {
		return nil, errLayout
	}
	end := 4 + int(binary.LittleEndian.Uint32(payload))
	b, pcm := new(bank), payload[end:]
	if json.Unmarshal(payload[4:end], &b.lines) != nil || len(b.lines) == 0 {
		return nil, errLayout
	}
	for i := range b.lines {
		t := &b.lines[i]
		if t.Samples <= 0 || t.Samples > len(pcm)/2 || t.Pause < 0 || t.Pause > 1<<30 || t.Face != nil && !t.Face.valid() {
			return nil, errLayout
		}
		t.pcm, pcm = pcm[:2*t.Samples], pcm[2*t.Samples:]
	}
	return b, nil
}

package ktx2

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"

	"github.com/keel/keel/internal/base/parallel"
)

// globalHeader starts BasisLZ's global data. An imageEntry for each level follows it, and then the sections.
type globalHeader struct {
	Endpoints, Selectors uint16
	SectionLengths       [4]uint32 // Of the endpoints, the selectors, the tables, and one that ETC1S lacks.
}

// imageEntry says where in a level its slices are. Alpha is a second, grey image.
type imageEntry struct {
	Flags  uint32
	Slices [2]struct{ Offset, Length uint32 }
}

const flagPFrame = 2

// codebooks is what all the slices of a file share.
type codebooks struct {
	palettes  []palette
	selectors []selectors

	predictions, endpointDeltas, selectorCodes, selectorRuns *huffman
	historyLength                                            int

	ramps [rampKinds][]ramp // By palette and the selectors in use, made as they are needed.
}

// readETC1S starts with the smallest level, where damage is the cheapest to find.
func (f *File) readETC1S(ctx context.Context) ([]level, error) {
	entries := make([]imageEntry, len(f.levels))
	books, err := readGlobalData(f.global, entries)
	if err != nil {
		return nil, err
	}
	levels := make([]level, len(f.levels))
	for i := len(levels) - 1; i >= 0; i-- {
		if entries[i].Flags&flagPFrame != 0 {
			return nil, brokenLevel(i, errors.New("it is a frame of a video"))
		}
		if levels[i], err = f.readSlices(ctx, books, i, entries[i]); err != nil {
			return nil, cmp.Or(ctx.Err(), brokenLevel(i, err))
		}
	}
	parallel.For(2*len(levels), 1, func(job, _ int) {
		books.resolve(levels[job/2].(*etc1sLevel).slices[job%2], f.levelGrid(job/2).X)
	})
	return levels, nil
}

// readSlices reads a level's colour and its alpha at the same time.
func (f *File) readSlices(ctx context.Context, books *codebooks, index int, entry imageEntry) (*etc1sLevel, error) {
	places, l := entry.Slices[:1], &etc1sLevel{codebooks: books}
	if f.Alpha || f.greenInAlpha {
		places = entry.Slices[:]
	}
	var errs [len(entry.Slices)]error
	parallel.For(len(places), 1, func(s, _ int) {
		if data, ok := span(f.levels[index], uint64(places[s].Offset), uint64(places[s].Length)); ok {
			l.slices[s], errs[s] = books.readSlice(ctx, data, f.levelGrid(index))
		} else {
			errs[s] = errCutOff
		}
	})
	return l, cmp.Or(errs[:]...)
}

func readGlobalData(data []byte, entries []imageEntry) (*codebooks, error) {
	var h globalHeader
	for _, part := range [...]any{&h, entries} {
		length, err := binary.Decode(data, binary.LittleEndian, part)
		if err != nil {
			return nil, broken("its global data is cut off")
		}
		data = data[length:]
	}
	if h.Endpoints == 0 || h.Selectors == 0 {
		return nil, broken("a codebook is empty")
	}
	c := &codebooks{palettes: make([]palette, h.Endpoints), selectors: make([]selectors, h.Selectors)}
	for i, section := range [...]struct {
		name string
		read func(*bitReader)
	}{{"endpoint codebook", c.readEndpoints}, {"selector codebook", c.readSelectors}, {"slice tables", c.readTables}} {
		stored, _ := span(data, 0, uint64(h.SectionLengths[i])) // If it is not all there, reading passes the end.
		r := bitReader{data: stored}
		if section.read(&r); r.err() != nil {
			return nil, broken("%s: %w", section.name, r.err())
		}
		data = data[len(stored):]
	}
	return c, nil
}

// readEndpoints reads each as steps from the one before. A channel's last value picks its table.
func (c *codebooks) readEndpoints(r *bitReader) {
	dark, middle, bright, intensities := r.table(), r.table(), r.table(), r.table()
	grey := r.take(1) == 1
	color, intensity := [3]int{16, 16, 16}, 0
	for i := range c.palettes {
		intensity = (intensity + r.symbol(intensities)) % 8
		for channel, last := range color {
			switch {
			case grey && channel > 0:
				color[channel] = color[0]
			case last < 10:
				color[channel] = (last + r.symbol(dark)) % 32
			case last < 22:
				color[channel] = (last + r.symbol(middle)) % 32
			default:
				color[channel] = (last + r.symbol(bright)) % 32
			}
		}
		c.palettes[i] = newPalette(color, intensity)
	}
}

// readSelectors reads a byte for each row: as it is, or as its XOR with that row of the entry before.
func (c *codebooks) readSelectors(r *bitReader) {
	if r.take(2) != 0 {
		r.fail(errors.New("it refers to a codebook outside the file"))
	}
	raw := r.take(1) == 1
	var changes *huffman
	if !raw {
		changes = r.table()
	}
	for i := range c.selectors {
		for shift := 0; shift < 32; shift += 8 {
			if raw || i == 0 {
				c.selectors[i] |= selectors(r.take(8)) << shift
			} else {
				c.selectors[i] |= (selectors(r.symbol(changes)) ^ c.selectors[i-1]>>shift) & 0xff << shift
			}
		}
	}
}

func (c *codebooks) readTables(r *bitReader) {
	c.predictions, c.endpointDeltas, c.selectorCodes, c.selectorRuns = r.table(), r.table(), r.table(), r.table()
	c.historyLength = r.take(13)
}

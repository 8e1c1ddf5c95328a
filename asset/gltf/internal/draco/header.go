package draco

import "errors"

func (d *decoder) readHeader() (edgebreaker bool, err error) {
	const (
		triangleMesh = 1
		hasMetadata  = 0x8000
	)
	magic := string(d.bytes(5))
	major, minor, geometry, method, flags := d.byte(), d.byte(), d.byte(), d.byte(), d.uint(2)
	switch {
	case d.err != nil:
		return false, d.err
	case magic != "DRACO":
		return false, damaged("it does not start with DRACO")
	case geometry != triangleMesh:
		return false, errors.New("its Draco data is not a triangle mesh; export points without compression")
	case major != 2 || minor != 2:
		return false, unsupported("is of version %d.%d", major, minor)
	case method > 1:
		return false, unsupported("has mesh encoding %d", method)
	}
	if flags&hasMetadata != 0 {
		for n := d.count(); n > 0 && d.err == nil; n-- {
			d.count() // The attribute that it describes.
			d.skipMetadata()
		}
		d.skipMetadata()
	}
	return method == 1, d.err
}

// skipMetadata passes a tree of named values. Its nodes are stored depth first, so a count of
// those still to come does for a stack.
func (d *decoder) skipMetadata() {
	skipName := func() { d.bytes(int(d.byte())) }
	for pending := int64(0); d.err == nil; pending-- {
		for n := d.count(); n > 0 && d.err == nil; n-- {
			skipName()
			d.bytes(d.count())
		}
		if pending += int64(d.count()); pending == 0 {
			return
		}
		skipName()
	}
}

package draco

// split is an edge that the encoder came upon twice, as it does around a handle or a hole.
// Its faces are numbered in the decoder's order, which is the reverse of the encoder's.
type split struct {
	source, target int32 // The face that has the edge, and the S face that takes it up.
	right          bool  // Which of the source's edges it is.
}

// readEdgebreaker reads the connectivity of a mesh that is stored as one operation for each face.
func (d *decoder) readEdgebreaker() error {
	coding, vertices, faces, seamSets := d.byte(), d.count(), d.count(), int(d.byte())
	operations, merges := d.count(), d.count()
	// A face without an operation closes a component, which takes three others at least.
	if faces > maxFaces || operations > faces || faces-operations > operations/3 || vertices > 3*faces || merges > operations {
		return damaged("%d triangles, %d vertices and %d operations make no mesh", faces, vertices, operations)
	}
	splits, err := d.readSplits(operations)
	if err != nil {
		return err
	}
	var source operationReader
	switch coding {
	case standardCoding:
		if source.bits.data = d.bytes(d.count()); operations/8 > len(source.bits.data) {
			return damaged("it has too few bytes for %d triangles", faces)
		}
	case valenceCoding:
	default:
		return unsupported("has Edgebreaker coding %d", coding)
	}
	closed, seams := d.flags(), make([]flagReader, seamSets)
	for i := range seams {
		seams[i] = d.flags()
	}
	if coding == valenceCoding {
		if source.byValence, err = d.readValenceContexts(operations); err != nil {
			return err
		}
	}
	if d.err != nil {
		return d.err
	}

	b, err := d.newBuilder(faces, int(min(int64(vertices)+int64(merges), 3*int64(faces))), splits)
	if err != nil {
		return err
	}
	if err := b.grow(operations, &source); err != nil {
		return err
	}
	if d.surface, err = b.finish(&closed, seamSets > 0); err != nil {
		return err
	}
	for i := range seams {
		table, err := d.cut(&seams[i])
		if err != nil {
			return err
		}
		d.seamed = append(d.seamed, table)
	}
	return d.numberPoints()
}

// readSplits returns them with their sources falling.
func (d *decoder) readSplits(operations int) ([]split, error) {
	count := d.count()
	if count > len(d.data)/2 {
		return nil, errShort
	}
	if err := d.reserve(count, 64); err != nil { // With the builder's map.
		return nil, err
	}
	splits := make([]split, count)
	source := operations - 1
	for i := range splits {
		source -= d.count()
		distance := d.count()
		if source < 0 || distance >= operations-source {
			return nil, damaged("a split lies outside the mesh")
		}
		splits[i] = split{source: int32(source), target: int32(source + distance)}
	}
	sides := bitReader{data: d.bytes((count + 7) / 8)}
	for i := range splits {
		splits[i].right = sides.take(1) == 1
	}
	return splits, d.err
}

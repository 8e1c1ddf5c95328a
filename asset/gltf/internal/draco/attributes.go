package draco

// The ways in which an attribute's values are stored.
const (
	verbatim = iota
	integers
	quantized
	octahedral
)

// attribute is an Attribute on its way.
type attribute struct {
	Attribute
	isPosition bool
	storage    byte

	order *traversal // Nil in a sequential mesh, whose values are in the order of its points.
	count int        // Of values.
	width int        // The integers in a value.
	ints  []int32
}

// group is some attributes that share an order of values.
type group struct {
	key        traversalKey
	attributes []attribute
}

func (d *decoder) readAttributes() error {
	groups := make([]group, d.byte())
	for i := 0; i < len(groups) && d.surface != nil; i++ {
		if err := d.readOrder(&groups[i]); err != nil {
			return err
		}
	}
	for i := range groups {
		if err := d.readLayouts(&groups[i]); err != nil {
			return err
		}
	}
	d.traversals = map[traversalKey]*traversal{}
	for i := range groups {
		if err := d.readGroup(&groups[i]); err != nil {
			return err
		}
	}
	return d.err
}

func (d *decoder) readOrder(g *group) error {
	seams, perCorner, method := int(int8(d.byte())), d.byte() != 0, d.byte()
	if seams >= len(d.seamed) || perCorner && seams < 0 {
		return damaged("an attribute has set %d of %d sets of seams", seams, len(d.seamed))
	}
	if method != depthFirst && method != byPredictionDegree {
		return damaged("traversal %d is unknown", method)
	}
	if g.key = (traversalKey{d.surface, method}); perCorner {
		g.key.table = d.seamed[seams]
	}
	return nil
}

func (d *decoder) readLayouts(g *group) error {
	const leastBytes, position = 6, 0
	count := d.count()
	if count > len(d.data)/leastBytes {
		return errShort
	}
	if err := d.reserve(count, 512); err != nil {
		return err
	}
	g.attributes = make([]attribute, count)
	for i := range g.attributes {
		a := &g.attributes[i]
		a.isPosition = d.byte() == position
		a.Type, a.Components, a.Normalized, a.ID = Type(d.byte()), int(d.byte()), d.byte() != 0, d.count()
	}
	for i := range g.attributes {
		a := &g.attributes[i]
		a.storage, a.width = d.byte(), a.Components
		fits := false
		switch a.storage {
		case verbatim:
			fits = a.Type.size() > 0
		case integers:
			fits = a.Type >= Int8 && a.Type <= Uint32
		case quantized:
			fits = a.Type == Float32
		case octahedral:
			fits, a.width = a.Type == Float32 && a.Components == 3, 2
		}
		if !fits || a.Components == 0 {
			return damaged("attribute %d has %d components of type %d in storage %d", a.ID, a.Components, a.Type, a.storage)
		}
	}
	return d.err
}

// readGroup reads the values of each attribute, and then what turns each one's into its type.
func (d *decoder) readGroup(g *group) (err error) {
	var order *traversal
	count := d.mesh.Vertices
	if d.surface != nil {
		if order, err = d.traverse(g.key); err != nil {
			return err
		}
		count = len(order.reachedAt)
	}
	for i := range g.attributes {
		a := &g.attributes[i]
		if a.order, a.count = order, count; a.storage == verbatim {
			a.Data = d.array(count, a.stride())
		} else if err := d.readIntegers(a); err != nil {
			return err
		}
		if d.err != nil {
			return d.err
		}
		if a.isPosition && a.storage != verbatim && a.width == 3 && d.positions == nil {
			d.positions = a
		}
	}
	for i := range g.attributes {
		a := &g.attributes[i]
		if err := d.restore(a); err != nil {
			return err
		}
		d.mesh.Attributes = append(d.mesh.Attributes, a.Attribute)
	}
	return nil
}

func (a *attribute) stride() int { return a.Components * a.Type.size() }

package fluid

const (
	// cellRoom is the most particles in a cell. At rest it has four.
	cellRoom = 10
	// mostNear is the most neighbours that push a particle. At rest it has twelve.
	mostNear = 22
	// margin keeps a particle off the edges of the box and of a full cell.
	margin = 0.01
)

// grid holds particles by the cell that they are in, so that a cell at rest costs nothing.
// Particles feel each other up to a cell away. A ring of empty cells spares all checks of bounds.
type grid struct {
	columns, rows int
	cells         []cell
	particles     []particle // cellRoom for each cell.
	count         int
	around        [9]int32   // From a cell to itself and its neighbours.
	reach         [256]int32 // From a cell's first particle to the one that an entry of near names.
}

type cell struct {
	count, kinds uint8 // kinds has a bit for each that it holds.
	restless     uint8 // The ticks until it sleeps.
	// What the last loop found: that its neighbours must wake, and that a particle has left.
	stirred, spilled bool
	coldest, hottest float32
	trails           uint32
	walls            int32 // The first link of its list.
}

type particle struct {
	x, y, vx, vy float32
	pressure     float32
	celsius      float32
	kind         Kind
	grain        uint8

	near         [mostNear + 1]uint8 // Each is an index of around, and four bits for a place in that cell.
	nears        uint8
	nextX, nextY float32 // Its velocity after this tick.
	heat, gain   float32
	lastX, lastY float32 // Where it was, and under what pressure, when it last stirred its cell.
	lastPressure float32
}

func newGrid(columns, rows int) grid {
	g := grid{columns: columns, rows: rows, cells: make([]cell, columns*rows), particles: make([]particle, columns*rows*cellRoom)}
	for i := range g.around {
		g.around[i] = int32((i/3-1)*columns + i%3 - 1)
		for place := range cellRoom {
			g.reach[i<<4|place] = g.around[i]*cellRoom + int32(place)
		}
	}
	return g
}

func (g *grid) in(cell int32) []particle {
	return g.particles[cell*cellRoom:][:g.cells[cell].count]
}

func (g *grid) cellAt(x, y float32) int32 { return int32(y)*int32(g.columns) + int32(x) }

// kindsAround returns a bit for each kind in a cell and its neighbours.
func (g *grid) kindsAround(cell int32) (kinds uint8) {
	for _, step := range &g.around {
		kinds |= g.cells[cell+step].kinds
	}
	return kinds
}

// wake wakes a cell and its neighbours.
func (g *grid) wake(cell int32) {
	for _, step := range &g.around {
		g.cells[cell+step].restless = patience
	}
}

// put adds a particle to a cell that has room.
func (g *grid) put(cell int32, p *particle) {
	g.cells[cell].count++
	g.count++
	g.in(cell)[g.cells[cell].count-1] = *p
	g.summarize(cell)
}

// take removes one of a cell's particles, and puts the last in its place.
func (g *grid) take(cell int32, place int) {
	all := g.in(cell)
	all[place] = all[len(all)-1]
	g.cells[cell].count--
	g.count--
	g.summarize(cell)
}

// summarize brings what a cell knows of its particles up to date.
func (g *grid) summarize(cell int32) {
	c, all := &g.cells[cell], g.in(cell)
	c.kinds, c.coldest, c.hottest = 0, hottestOfAll, absoluteZero
	for i := range all {
		p := &all[i]
		c.kinds |= 1 << p.kind
		c.coldest, c.hottest = min(c.coldest, p.celsius), max(c.hottest, p.celsius)
	}
	c.trails |= freshTrails[c.kinds]
}

// rebin moves the particles that have left a cell to their new ones. A full cell turns them back.
func (g *grid) rebin(from int32) {
	for i := int(g.cells[from].count) - 1; i >= 0; i-- {
		p := &g.in(from)[i]
		switch to := g.cellAt(p.x, p.y); {
		case to == from:
		case g.cells[to].count < cellRoom:
			g.cells[to].restless = max(g.cells[to].restless, g.cells[from].restless)
			g.put(to, p)
			g.take(from, i)
		default:
			left, bottom := float32(int(from)%g.columns), float32(int(from)/g.columns)
			p.x, p.y = min(max(p.x-p.vx, left), left+1-margin), min(max(p.y-p.vy, bottom), bottom+1-margin)
			p.vx, p.vy = 0, 0
			g.wake(to)
		}
	}
}

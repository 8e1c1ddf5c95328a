package fluid

import "fmt"

// Kind is what a particle is now. Heat turns ice, water and steam into one another, and rock and lava.
type Kind uint8

// The kinds. Rock and ice stay where they are.
const (
	Water Kind = iota
	Lava
	Rock
	Ice
	Steam
)

const (
	kinds  = 5
	solids = 1<<Rock | 1<<Ice
)

// String returns the kind's name, in lower case.
func (k Kind) String() string {
	if k >= kinds {
		return fmt.Sprintf("Kind(%d)", k)
	}
	return propertiesOf[k].name
}

func (k Kind) solid() bool { return solids>>k&1 != 0 }

// properties say how a kind behaves. Heat is in kJ a litre, counted from ice or rock at 0 °C.
type properties struct {
	name string

	weight    float32 // Multiplies gravity.
	viscosity float32
	drag      float32 // The share of its velocity that it loses in a tick.
	density   float32 // Below this it has no pressure.
	cohesion  float32 // The strongest pull, as a pressure.

	usual, coldest, hottest float32 // In °C.
	heat, capacity          float32 // At its coldest, and for each degree above.
	// At its coldest or hottest it gives or takes all the latent heat, and only then changes.
	// So nothing flickers between two kinds.
	colder, hotter Kind
}

const (
	absoluteZero = -273
	hottestOfAll = 3000
	// The latent heats. That of boiling is a third of the real one, so that lava makes steam readily.
	thawing, boiling, melting = 334, 750, 1000
)

var propertiesOf = [kinds]properties{
	Ice: {name: "ice", viscosity: 0.01, usual: -30, coldest: absoluteZero, heat: absoluteZero * 2.1, capacity: 2.1, colder: Ice, hotter: Water},
	Water: {
		name: "water", weight: 1, viscosity: 0.01, drag: 0.001, density: restDensity, cohesion: 0.0006,
		usual: 20, hottest: 100, heat: thawing, capacity: 4.2, colder: Ice, hotter: Steam,
	},
	Steam: {
		name: "steam", weight: -0.4, viscosity: 0.01, drag: 0.008, density: restDensity / 8,
		usual: 110, coldest: 100, hottest: hottestOfAll, heat: thawing + 420 + boiling, capacity: 2, colder: Water, hotter: Steam,
	},
	Rock: {name: "rock", viscosity: 0.03, usual: 20, coldest: absoluteZero, hottest: 900, heat: absoluteZero * 2.7, capacity: 2.7, colder: Rock, hotter: Lava},
	Lava: {
		name: "lava", weight: 1.5, viscosity: 0.12, drag: 0.002, density: restDensity, cohesion: 0.002,
		usual: 1200, coldest: 900, hottest: hottestOfAll, heat: 900*2.7 + melting, capacity: 2.7, colder: Rock, hotter: Lava,
	},
}

// conductance is the heat that passes between two particles in a step, for each degree between
// them. It must be symmetric. Unlike things trade heat fast, and a pool keeps its own.
var conductance = [kinds][kinds]float32{
	Water: {Water: 0.03, Lava: 0.25, Rock: 0.06, Ice: 0.2, Steam: 0.02},
	Lava:  {Water: 0.25, Lava: 0.02, Rock: 0.01, Ice: 0.2, Steam: 0.002},
	Rock:  {Water: 0.06, Lava: 0.01, Rock: 0.01, Ice: 0.05, Steam: 0.01},
	Ice:   {Water: 0.2, Lava: 0.2, Rock: 0.05, Ice: 0.1, Steam: 0.15},
	Steam: {Water: 0.02, Lava: 0.002, Rock: 0.01, Ice: 0.15, Steam: 0.02},
}

func (m *properties) heatAt(celsius float32) float32 { return m.heat + m.capacity*(celsius-m.coldest) }

// phase returns what a particle becomes with so much heat, and its temperature.
func phase(k Kind, heat float32) (Kind, float32) {
	m := &propertiesOf[k]
	if colder := &propertiesOf[m.colder]; heat <= colder.heatAt(m.coldest) {
		k = m.colder
	} else if heat >= propertiesOf[m.hotter].heatAt(m.hottest) {
		k = m.hotter
	}
	m = &propertiesOf[k]
	return k, min(max(m.coldest+(heat-m.heat)/m.capacity, m.coldest), m.hottest)
}

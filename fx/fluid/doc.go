// Package fluid simulates water, lava, rock, ice and steam as particles in a plane, with heat
// flowing between them. It runs on the CPU, and gives the same result on any number of cores.
// A scene places a [Fluid] and runs it by its clock.
//
// Places are metres from the lower left corner of a closed box, and gravity pulls toward -Y.
//
// # Heat
//
// Ice melts at 0 °C, water boils at 100 °C, and rock melts at 900 °C. A particle stays at such a temperature until
// it has given or taken all the latent heat. The heats are near those of a litre of the real thing, but boiling
// takes a third, and heat flows far faster. Rock and ice stay where they form, even in the air.
//
// # The simulation
//
// It is a weakly compressible particle fluid, after PixelJunk Shooter. A step has four ticks, and more at a spacing
// under 0.1. Nothing goes faster than 19 m/s at that spacing, or passes through a wall, however thin. Walls have no
// inside, so a body that overlaps a mesh's section also fills that. A box may have 1,024 cells on a side and
// 131,072 in all, at 800 bytes each.
//
// Particles are stored by cell, and cells run in parallel. A cell with one kind in and around it looks up no
// properties, and one of rock or ice only conducts heat. A cell sleeps once nothing in or beside it has moved by a
// fifth of the spacing for 120 ticks. Two cells trade no heat while all their particles are within 1 °C. Tests
// compare this with a version that has none of those short cuts.
//
// Going ahead simulates all the steps between, so limit the time that a slow frame adds.
package fluid

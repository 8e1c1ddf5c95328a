// Command tutorial is the game of docs/guide/tutorial-game.md, in which a ball rolls between pillars.
// With -tags nowindow it writes a PNG to standard output, and otherwise it opens a window.
package main

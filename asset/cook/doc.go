// Package cook does work once, offline, so that the frame and the memory stay small.
//
// The cooker lists packages, loads each, and cooks its objects. It knows no kind of object itself:
// a [Helper] does, whether Keel's or a game's.
//
// A package is found by a search that passes over hidden files and the output folder, follows links to folders, and
// visits each folder once. The same input gives the same bytes, with any number of workers. New files are renamed
// into place one by one, so if power fails just then, each is whole, and the next cook finishes the work.
//
// # The output folder
//
// Its .manifest says which package each file came from, by a path from that folder, so a project can move. Its
// payload is JSON, with the SHA-256 of each object's inputs and outputs. A game need not ship it, nor the .lock by
// which a second cook waits. If it is lost, everything is cooked again, and files that come out different must be
// deleted first. docs/guide/cooking.md says what a cook replaces and removes.
//
// A manifest of version 1 does not say where each package is. Such a record goes to the first cook of an object
// with the same kind and name, in a package of that name. Until then its files are never removed.
package cook

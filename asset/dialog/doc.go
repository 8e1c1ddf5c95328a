// Package dialog lets characters have any number of spoken lines, and keeps few of them in memory.
//
// [Helper] cooks a character's lines into small banks, each of which can answer every event.
// A [Manager] loads banks in the background, and rotates them so that lines do not repeat.
//
// Everything here is safe for concurrent use, and only [Open] and the Wait methods wait for the disk.
//
// A character's speakers share its banks, of which it holds at most three. It moves to the next when it would
// repeat a line, but only once that has arrived. So it repeats a line if the disk is slow, or while two older banks
// are both still playing.
//
// A .toc file's payload is JSON with the rate, the paths of the banks, and the number of lines of each event. A
// bank's is a 32-bit length, that much JSON for its lines, and then their samples, as signed 16-bit numbers.
package dialog

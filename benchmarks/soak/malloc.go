package main

/*
#include <stdlib.h>
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
#include <malloc.h>
static size_t trimmedHeap(void) {
	malloc_trim(0);
	struct mallinfo2 heap = mallinfo2();
	return heap.uordblks + heap.hblkhd;
}
#else
static size_t trimmedHeap(void) { return 0; }
#endif
*/
import "C"

// trimCHeap is debug.FreeOSMemory for malloc, and returns the bytes in use. A driver's compiler leaves up to
// a gigabyte free in the arenas of its threads, more of which becomes resident as those threads take turns.
// It returns zero without glibc.
func trimCHeap() uint64 { return uint64(C.trimmedHeap()) }

package gltf

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/keel/keel/internal/base/limits"
)

var errTooLarge = errors.New("the model unpacks to far more data than its files hold; a count or size in it must be wrong")

// budget ties the memory of a load to the bytes that exist. Checking each count against its
// buffer is not enough: an accessor may have no buffer, and any number may share one.
type budget struct {
	earned int64
	spent  atomic.Int64
}

func (b *budget) allow(fileBytes int) { b.earned += limits.Growth * int64(fileBytes) }

// allowDraco counts again, for what they stand for, those of the allowed bytes that are Draco's.
// Views may overlap or lie, so no more count than were allowed.
func (b *budget) allowDraco(viewBytes int64) {
	b.earned += (limits.DracoDensity - 1) * min(limits.Growth*viewBytes, b.earned)
}

// spend asks for count things of the given size, before they are allocated.
func (b *budget) spend(count, bytesEach int) error {
	allowed := limits.FreeBytes + b.earned
	if float64(count)*float64(bytesEach) > float64(allowed) || b.spent.Add(int64(count)*int64(bytesEach)) > allowed {
		return errTooLarge
	}
	return nil
}

// checkLists counts the entries of a document's top-level lists before they are decoded: each
// takes hundreds of bytes, however few it is written in.
func checkLists(text []byte) error {
	const bytesPerEntry = 1024 // With the slack of a growing slice.
	var depth, inList, inAll int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if depth++; depth == 2 {
				inList = 1
			}
		case ']', '}':
			depth--
		case ',':
			if depth != 2 {
				continue
			}
			if inList, inAll = inList+1, inAll+1; inList > limits.Nodes {
				return fmt.Errorf("it has over %d nodes, or entries in another list", limits.Nodes)
			}
		}
	}
	var b budget
	b.allow(len(text))
	return b.spend(inAll, bytesPerEntry)
}

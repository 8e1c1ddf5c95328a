package sequence

import (
	"fmt"
	"sort"
	"time"
)

// locate returns the keys on either side of a time, and the share of the way from one to the
// other. Outside the keys, both are the same.
func locate[T any](keys []Key[T], at time.Duration) (from, to int, share float32) {
	to = sort.Search(len(keys), func(i int) bool { return keys[i].At > at })
	from = max(to-1, 0)
	if to == 0 || to == len(keys) {
		return from, from, 0
	}
	return from, to, float32(float64(at-keys[from].At) / float64(keys[to].At-keys[from].At))
}

func sample[T any](keys []Key[T], at time.Duration, mix func(a, b T, share float32) T) T {
	from, to, share := locate(keys, at)
	return mix(keys[from].Value, keys[to].Value, share)
}

func checkKeys[T any](keys []Key[T], check func(T) error) error {
	for i, key := range keys {
		if i > 0 && key.At <= keys[i-1].At {
			return fmt.Errorf("key %d is at %v, and must come after the one at %v", i+1, key.At, keys[i-1].At)
		}
		if err := check(key.Value); err != nil {
			return fmt.Errorf("key %d: %w", i+1, err)
		}
	}
	return nil
}

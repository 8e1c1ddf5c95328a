package gpu

import (
	"slices"
	"sync"
	"testing"
)

// countingLock counts the submissions that are made while it is held.
type countingLock struct {
	sync.Mutex
	queue          *queue
	before, inside uint64
}

func (l *countingLock) Lock() {
	l.Mutex.Lock()
	l.before = l.queue.submitted.Load()
}

func (l *countingLock) Unlock() {
	l.inside += l.queue.submitted.Load() - l.before
	l.Mutex.Unlock()
}

func lend(owner *Device, lock sync.Locker, optional ...string) *Host {
	return &Host{
		Instance: uintptr(owner.handle), Physical: uintptr(owner.physical), Device: uintptr(owner.device), Optional: optional,
		Queues: [MaxQueues]HostQueue{{uintptr(owner.queues[Graphics].handle), owner.families[Graphics], lock}},
	}
}

func TestABorrowedDeviceIsLockedForEverySubmissionAndLeftWhole(t *testing.T) {
	owner, lock := openDevice(t), &countingLock{}
	d := must(Open(Options{Host: lend(owner, lock)}))(t)
	lock.queue = &d.queues[Graphics]
	fork := d.Fork()
	succeed(t, roundTrip(d, noise(3*sendBytes)))
	succeed(t, roundTrip(fork, noise(8)))
	succeed(t, d.SetClock())
	succeed(t, d.Close())
	succeed(t, fork.Close())
	if all := lock.queue.submitted.Load(); all < 5 || lock.inside != all || !lock.TryLock() {
		t.Errorf("%d of %d submissions held the lock, or it is still held", lock.inside, all)
	}
	succeed(t, roundTrip(owner, noise(8)))
}

func TestOptionalFeaturesCountOnlyIfTheHostEnabledThem(t *testing.T) {
	owner := openDevice(t)
	offered := must(lend(owner, nil).Requirements())(t)
	if !offered.has("dynamicRendering") || offered.has("shaderBufferInt64Atomics") != owner.HasWideAtomics() {
		t.Errorf("the requirements are %v", offered)
	}
	for want, enabled := range map[bool][]string{false: {"shaderInt64"}, true: {"shaderInt64", "shaderBufferInt64Atomics"}} {
		d := must(Open(Options{Host: lend(owner, nil, enabled...)}))(t)
		if d.HasWideAtomics() != (want && owner.HasWideAtomics()) {
			t.Errorf("with %v, wide atomics are %v", enabled, d.HasWideAtomics())
		}
		succeed(t, d.Close())
	}
}

func TestAHostsDeviceHasRayQueriesOnlyIfItNamesAllThatTheyNeed(t *testing.T) {
	all, plain := slices.Concat(rayExtensions, rayFeatures), openDevice(t)
	force := plain.isCPU()
	owner := must(Open(Options{Validate: true, OtherRayPath: force}))(t)
	defer func() { succeed(t, owner.Close()) }()
	for missing := range len(all) + 1 {
		named := slices.Delete(slices.Clone(all), missing, min(missing+1, len(all)))
		d := must(Open(Options{Host: lend(owner, nil, named...), OtherRayPath: force}))(t)
		if d.HasRayQueries() != (len(named) == len(all) && owner.HasRayQueries()) {
			t.Errorf("with %v, ray queries are %v", named, d.HasRayQueries())
		}
		succeed(t, d.Close())
	}
	if force {
		_, err := Open(Options{Host: lend(plain, nil, all...), OtherRayPath: true})
		wantError(t, err, "names VK_KHR_acceleration_structure, and its device was created without it")
	}
}

func TestAHostsMistakesAreNamed(t *testing.T) {
	owner := openDevice(t)
	for want, spoil := range map[string]func(*Host){
		"Instance and PhysicalDevice": func(h *Host) { h.Physical = 0 },
		"Device and Graphics queue":   func(h *Host) { h.Device = 0 },
		"two queues are the same":     func(h *Host) { h.Queues[Compute] = h.Queues[Graphics] },
		"no queue family 99":          func(h *Host) { h.Queues[Graphics].Family = 99 },
	} {
		h := lend(owner, nil)
		spoil(h)
		_, err := Open(Options{Host: h})
		wantError(t, err, want)
	}
}

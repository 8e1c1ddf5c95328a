package gpu

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// pipelineCache keeps the driver's compiled shaders between runs. Its file is a SHA-256 and
// then the driver's data, since drivers do not all survive a damaged cache. A cache that
// cannot be read or written costs only time, so neither is an error.
type pipelineCache struct {
	handle vk.PipelineCache
	path   string
	loaded []byte // The checksum of what was read.

	remembering sync.Mutex
	facts       map[string]string
}

func (d *Device) openCache(folder string) (err error) {
	a := d.scratch()
	var info vk.PipelineCacheCreateInfo
	if folder != "" {
		d.cache.path = filepath.Join(folder, fmt.Sprintf("pipelines-%x-%x", d.properties.DeviceID, d.properties.PipelineCacheUUID))
		if file, _ := os.ReadFile(d.cache.path); len(file) > sha256.Size {
			data := file[sha256.Size:]
			if sum := sha256.Sum256(data); bytes.HasPrefix(file, sum[:]) {
				d.cache.loaded = sum[:]
				info.InitialDataSize, info.PInitialData = uintptr(len(data)), unsafe.Pointer(vk.Plain(a, data...))
			}
		}
	}
	d.cache.handle, err = create(d.vk.CreatePipelineCache, d.device, vk.New(a, info), "pipeline cache")
	return err
}

func (d *Device) closeCache() {
	if d.cache.handle == 0 {
		return
	}
	defer d.vk.DestroyPipelineCache(d.device, d.cache.handle)
	var size uintptr
	if d.cache.path == "" || d.vk.GetPipelineCacheData(d.device, d.cache.handle, &size, nil) != vk.Success || size == 0 {
		return
	}
	data := make([]byte, size)
	if d.vk.GetPipelineCacheData(d.device, d.cache.handle, &size, unsafe.Pointer(&data[0])) != vk.Success {
		return
	}
	if sum := sha256.Sum256(data[:size]); !bytes.Equal(sum[:], d.cache.loaded) {
		if err := atomicfile.WriteBytes(d.cache.path, append(sum[:], data[:size]...)); err != nil {
			d.Log.Warn("pipeline cache not saved", "err", err)
		}
	}
}

// Remember returns what find gave for a name on this device and driver, in this run or in an
// earlier one with the same cache. If the cache holds something else than one of answers, it asks again.
func (d *Device) Remember(name string, answers []string, find func() (string, error)) (fact string, err error) {
	c := &d.cache
	c.remembering.Lock()
	defer c.remembering.Unlock()
	if fact = c.facts[name]; slices.Contains(answers, fact) {
		return fact, nil
	}
	path := c.path + "-" + name
	if c.path != "" {
		stored, _ := os.ReadFile(path)
		fact = string(stored)
	}
	if !slices.Contains(answers, fact) {
		if fact, err = find(); err != nil {
			return "", err
		}
		if d.Log.Info("measured", name, fact); c.path != "" {
			if err := atomicfile.WriteBytes(path, []byte(fact)); err != nil {
				d.Log.Warn("measurement not saved", "err", err)
			}
		}
	}
	if c.facts == nil {
		c.facts = map[string]string{}
	}
	c.facts[name] = fact
	return fact, nil
}

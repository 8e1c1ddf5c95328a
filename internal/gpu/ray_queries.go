package gpu

import (
	"slices"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const structureExtension = "VK_KHR_acceleration_structure"

// Ray queries need all of these. They are not among the requirements, since a host is promised that
// those have their features in three structs.
var (
	rayExtensions = []string{"VK_KHR_ray_query", structureExtension, "VK_KHR_deferred_host_operations"}
	rayFeatures   = []string{"rayQuery", "accelerationStructure"}
)

// useRayQueries is the specialisation constant that tells a shader to. On other devices, its queries are cut out.
const useRayQueries = 102

// HasRayQueries reports whether rays are traced with them, through a [Structure].
func (d *Device) HasRayQueries() bool { return d.rayQueries }

func containsAll(list, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(list, name) })
}

func namesRayQueries(enabled []string) bool {
	return containsAll(enabled, rayExtensions) && containsAll(enabled, rayFeatures)
}

// takesRayQueries reports whether the device offers them, and they are worth having.
func (d *Device) takesRayQueries(otherPath bool) bool {
	if d.gainsByRayQueries() == otherPath || !containsAll(d.extensions, rayExtensions) {
		return false
	}
	a := d.scratch()
	features := vk.New(a, vk.PhysicalDeviceFeatures2{})
	queries, structures := chainRayFeatures(a, features)
	d.vk.GetPhysicalDeviceFeatures2(d.physical, features)
	return queries.RayQuery == vk.True && structures.AccelerationStructure == vk.True
}

// chainRayFeatures adds their structs to a chain, with the features set.
func chainRayFeatures(a *vk.Arena, to *vk.PhysicalDeviceFeatures2) (*vk.PhysicalDeviceRayQueryFeaturesKHR, *vk.PhysicalDeviceAccelerationStructureFeaturesKHR) {
	structures := vk.Next(a, vk.PhysicalDeviceAccelerationStructureFeaturesKHR{PNext: to.PNext, AccelerationStructure: vk.True})
	to.PNext = vk.Next(a, vk.PhysicalDeviceRayQueryFeaturesKHR{PNext: structures, RayQuery: vk.True})
	return (*vk.PhysicalDeviceRayQueryFeaturesKHR)(to.PNext), (*vk.PhysicalDeviceAccelerationStructureFeaturesKHR)(structures)
}

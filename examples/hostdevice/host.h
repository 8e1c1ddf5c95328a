// A small engine with a Vulkan device of its own, which knows nothing of Keel.
// Functions that return an int give 0, or else leave the cause in Host.failed and Host.result.

#include <stddef.h>
#include <stdint.h>

typedef struct Host {
	uintptr_t getInstanceProcAddr, instance, physicalDevice, device, queues[2];
	uint64_t messenger, timeline, image, imageMemory, buffer, bufferMemory, pool;
	uintptr_t commands;
	uint32_t family;
	void *pixels;

	// The machine's physical devices, best first.
	uintptr_t candidates[16];
	uint32_t candidateCount;

	// What the device is to be created with: extensions, and a chain of feature structs.
	char *extensions[16];
	uint32_t extensionCount;
	struct Features { uint32_t sType; void *pNext; uint32_t flags[128]; } features[8];

	const char *failed;
	int result;
	int messages; // How many validation has printed.
} Host;

int hostCreateInstance(Host *h, int validate);
void hostEnableFeature(Host *h, uint32_t sType, size_t offset);
int hostCreateDevice(Host *h, uintptr_t physicalDevice, const uint32_t *families, uint32_t count);
int hostCreateTarget(Host *h, uint32_t width, uint32_t height, uint32_t format);
int hostReadImage(Host *h, uint64_t wait, uint64_t signal);
int hostSignal(Host *h, uint64_t value);
int hostWait(Host *h, uint64_t value);
void hostDestroy(Host *h);

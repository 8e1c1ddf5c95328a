#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#define ENTRY_POINT(name) GetProcAddress(LoadLibraryA("vulkan-1.dll"), name)
#else
#include <dlfcn.h>
static void *lookUp(void *library, const char *name) { return library ? dlsym(library, name) : 0; }
#define ENTRY_POINT(name) lookUp(dlopen("libvulkan.so.1", RTLD_NOW), name)
#endif

#include "host.h"
#include "vulkan.h"

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
COMMANDS(DECLARE)

static int fail(Host *h, const char *what, int result) {
	h->failed = what;
	return h->result = result;
}

#define TRY(command, ...) do { \
	int result = command(__VA_ARGS__); \
	if (result < 0) return fail(h, #command, result); \
} while (0)

static u32 onMessage(u32 severity, u32 type, const VkDebugUtilsMessengerCallbackDataEXT *data, void *host) {
	fprintf(stderr, "%s\n", data->pMessage);
	__atomic_fetch_add(&((Host *)host)->messages, 1, __ATOMIC_SEQ_CST);
	return 0;
}

// listDevices puts GPUs before CPUs.
static int listDevices(Host *h) {
	uintptr_t all[16];
	u32 count = 16;
	TRY(vkEnumeratePhysicalDevices, h->instance, &count, all);
	for (int cpu = 0; cpu <= 1; cpu++) {
		for (u32 i = 0; i < count; i++) {
			VkPhysicalDeviceProperties properties;
			vkGetPhysicalDeviceProperties(all[i], &properties);
			if ((properties.deviceType == PHYSICAL_DEVICE_TYPE_CPU) == cpu) h->candidates[h->candidateCount++] = all[i];
		}
	}
	return count ? 0 : fail(h, "finding a device", ERROR_INITIALIZATION_FAILED);
}

int hostCreateInstance(Host *h, int validate) {
	void *(*find)(u64, const char *) = (void *)ENTRY_POINT("vkGetInstanceProcAddr");
	if (!find) return fail(h, "opening the Vulkan loader", ERROR_INITIALIZATION_FAILED);
	h->getInstanceProcAddr = (uintptr_t)find;

	VkInstanceCreateInfo info = {INSTANCE_CREATE_INFO, .pApplicationInfo = &(VkApplicationInfo){APPLICATION_INFO, .apiVersion = API_VERSION_1_3}};
	VkValidationFeaturesEXT checks = {VALIDATION_FEATURES, 0, 1, (u32[]){VALIDATE_SYNCHRONIZATION}};
	const char *layers[] = {"VK_LAYER_KHRONOS_validation"}, *extensions[] = {"VK_EXT_debug_utils", "VK_EXT_validation_features"};
	if (validate) info = (VkInstanceCreateInfo){INSTANCE_CREATE_INFO, &checks, 0, info.pApplicationInfo, 1, layers, 2, extensions};
	int (*vkCreateInstance)(const VkInstanceCreateInfo *, void *, uintptr_t *) = find(0, "vkCreateInstance");
	TRY(vkCreateInstance, &info, 0, &h->instance);

#define FIND(result, name, ...) name = find(h->instance, #name);
	COMMANDS(FIND)
	if (validate) {
		VkDebugUtilsMessengerCreateInfoEXT listen = {DEBUG_UTILS_MESSENGER_CREATE_INFO, 0, 0, SEVERITY_WARNING | SEVERITY_ERROR, MESSAGE_TYPE_VALIDATION, onMessage, h};
		TRY(vkCreateDebugUtilsMessengerEXT, h->instance, &listen, 0, &h->messenger);
	}
	return listDevices(h);
}

void hostEnableFeature(Host *h, u32 sType, size_t offset) {
	struct Features *f = h->features;
	for (; f->sType && f->sType != sType; f++) f->pNext = f + 1;
	f->sType = sType;
	*(u32 *)((char *)f + offset) = 1;
}

int hostCreateDevice(Host *h, uintptr_t physicalDevice, const u32 *families, u32 count) {
	h->physicalDevice = physicalDevice;
	VkDeviceQueueCreateInfo queues[2];
	float priority = 1;
	for (u32 i = 0; i < count; i++) queues[i] = (VkDeviceQueueCreateInfo){DEVICE_QUEUE_CREATE_INFO, 0, 0, families[i], 1, &priority};
	VkDeviceCreateInfo info = {DEVICE_CREATE_INFO, h->features, 0, count, queues, 0, 0, h->extensionCount, h->extensions};
	TRY(vkCreateDevice, h->physicalDevice, &info, 0, &h->device);
	for (u32 i = 0; i < count; i++) vkGetDeviceQueue(h->device, families[i], 0, &h->queues[i]);
	h->family = families[0];

	VkSemaphoreCreateInfo timeline = {SEMAPHORE_CREATE_INFO, &(VkSemaphoreTypeCreateInfo){SEMAPHORE_TYPE_CREATE_INFO, 0, SEMAPHORE_TYPE_TIMELINE}};
	TRY(vkCreateSemaphore, h->device, &timeline, 0, &h->timeline);
	return 0;
}

static int allocate(Host *h, VkMemoryRequirements needs, u32 flags, u64 *memory) {
	VkPhysicalDeviceMemoryProperties all;
	vkGetPhysicalDeviceMemoryProperties(h->physicalDevice, &all);
	VkMemoryAllocateInfo info = {MEMORY_ALLOCATE_INFO, 0, needs.size};
	for (u32 i = all.memoryTypeCount; i--;) {
		if (needs.memoryTypeBits >> i & 1 && (all.memoryTypes[i].propertyFlags & flags) == flags) info.memoryTypeIndex = i;
	}
	return vkAllocateMemory(h->device, &info, 0, memory);
}

// recordReading records the host's one pass, which copies its image to where the CPU can see it.
static int recordReading(Host *h, u32 width, u32 height) {
	VkCommandPoolCreateInfo pool = {COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = h->family};
	TRY(vkCreateCommandPool, h->device, &pool, 0, &h->pool);
	VkCommandBufferAllocateInfo commands = {COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = h->pool, .commandBufferCount = 1};
	TRY(vkAllocateCommandBuffers, h->device, &commands, &h->commands);
	VkCommandBufferBeginInfo begin = {COMMAND_BUFFER_BEGIN_INFO, 0, COMMAND_BUFFER_SIMULTANEOUS_USE};
	TRY(vkBeginCommandBuffer, h->commands, &begin);
	VkBufferImageCopy all = {.aspectMask = IMAGE_ASPECT_COLOR, .layerCount = 1, .imageExtent = {width, height, 1}};
	vkCmdCopyImageToBuffer(h->commands, h->image, IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, h->buffer, 1, &all);
	VkMemoryBarrier written = {MEMORY_BARRIER, 0, ACCESS_TRANSFER_WRITE, ACCESS_HOST_READ};
	vkCmdPipelineBarrier(h->commands, STAGE_TRANSFER, STAGE_HOST, 0, 1, &written, 0, 0, 0, 0);
	TRY(vkEndCommandBuffer, h->commands);
	return 0;
}

int hostCreateTarget(Host *h, u32 width, u32 height, u32 format) {
	VkMemoryRequirements needs;
	VkImageCreateInfo image = {
		IMAGE_CREATE_INFO, .imageType = IMAGE_TYPE_2D, .format = format, .extent = {width, height, 1},
		.mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = USAGE_TRANSFER_SRC | USAGE_TRANSFER_DST,
	};
	TRY(vkCreateImage, h->device, &image, 0, &h->image);
	vkGetImageMemoryRequirements(h->device, h->image, &needs);
	TRY(allocate, h, needs, MEMORY_DEVICE_LOCAL, &h->imageMemory);
	TRY(vkBindImageMemory, h->device, h->image, h->imageMemory, 0);

	VkBufferCreateInfo buffer = {BUFFER_CREATE_INFO, .size = 4ull * width * height, .usage = USAGE_TRANSFER_DST};
	TRY(vkCreateBuffer, h->device, &buffer, 0, &h->buffer);
	vkGetBufferMemoryRequirements(h->device, h->buffer, &needs);
	TRY(allocate, h, needs, MEMORY_HOST_VISIBLE | MEMORY_HOST_COHERENT, &h->bufferMemory);
	TRY(vkBindBufferMemory, h->device, h->buffer, h->bufferMemory, 0);
	TRY(vkMapMemory, h->device, h->bufferMemory, 0, buffer.size, 0, &h->pixels);
	return recordReading(h, width, height);
}

int hostReadImage(Host *h, u64 wait, u64 signal) {
	VkTimelineSemaphoreSubmitInfo values = {TIMELINE_SEMAPHORE_SUBMIT_INFO, 0, 1, &wait, 1, &signal};
	VkSubmitInfo info = {SUBMIT_INFO, &values, 1, &h->timeline, (u32[]){STAGE_ALL_COMMANDS}, 1, &h->commands, 1, &h->timeline};
	TRY(vkQueueSubmit, h->queues[0], 1, &info, 0);
	return 0;
}

int hostSignal(Host *h, u64 value) {
	VkSemaphoreSignalInfo info = {SEMAPHORE_SIGNAL_INFO, 0, h->timeline, value};
	TRY(vkSignalSemaphore, h->device, &info);
	return 0;
}

int hostWait(Host *h, u64 value) {
	VkSemaphoreWaitInfo info = {SEMAPHORE_WAIT_INFO, 0, 0, 1, &h->timeline, &value};
	TRY(vkWaitSemaphores, h->device, &info, UINT64_MAX);
	return 0;
}

void hostDestroy(Host *h) {
	if (h->device) {
		vkDeviceWaitIdle(h->device);
		vkDestroyCommandPool(h->device, h->pool, 0);
		vkDestroyBuffer(h->device, h->buffer, 0);
		vkFreeMemory(h->device, h->bufferMemory, 0);
		vkDestroyImage(h->device, h->image, 0);
		vkFreeMemory(h->device, h->imageMemory, 0);
		vkDestroySemaphore(h->device, h->timeline, 0);
		vkDestroyDevice(h->device, 0);
	}
	if (h->messenger) vkDestroyDebugUtilsMessengerEXT(h->instance, h->messenger, 0);
	if (h->instance) vkDestroyInstance(h->instance, 0);
	while (h->extensionCount) free(h->extensions[--h->extensionCount]);
}

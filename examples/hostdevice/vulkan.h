// The little of Vulkan that host.c uses, so that it builds without an SDK. It is for 64-bit systems.

#include <stdint.h>

typedef uint32_t u32;
typedef uint64_t u64;

#define TYPED u32 sType; const void *pNext

typedef struct { TYPED; const char *pApplicationName; u32 applicationVersion; const char *pEngineName; u32 engineVersion, apiVersion; } VkApplicationInfo;
typedef struct { TYPED; u32 flags; const VkApplicationInfo *pApplicationInfo; u32 enabledLayerCount; const char **ppEnabledLayerNames; u32 enabledExtensionCount; const char **ppEnabledExtensionNames; } VkInstanceCreateInfo;
typedef struct { TYPED; u32 enabledValidationFeatureCount; const u32 *pEnabledValidationFeatures; u32 disabledValidationFeatureCount; const u32 *pDisabledValidationFeatures; } VkValidationFeaturesEXT;
typedef struct { TYPED; u32 flags; const char *pMessageIdName; int32_t messageIdNumber; const char *pMessage; } VkDebugUtilsMessengerCallbackDataEXT;
typedef struct { TYPED; u32 flags, messageSeverity, messageType; void *pfnUserCallback, *pUserData; } VkDebugUtilsMessengerCreateInfoEXT;
typedef struct { u32 apiVersion, driverVersion, vendorID, deviceID, deviceType; u64 rest[101]; } VkPhysicalDeviceProperties;
typedef struct { u32 memoryTypeCount; struct { u32 propertyFlags, heapIndex; } memoryTypes[32]; u32 memoryHeapCount; u64 memoryHeaps[16][2]; } VkPhysicalDeviceMemoryProperties;
typedef struct { TYPED; u32 flags, queueFamilyIndex, queueCount; const float *pQueuePriorities; } VkDeviceQueueCreateInfo;
typedef struct { TYPED; u32 flags, queueCreateInfoCount; const VkDeviceQueueCreateInfo *pQueueCreateInfos; u32 enabledLayerCount; char **ppEnabledLayerNames; u32 enabledExtensionCount; char **ppEnabledExtensionNames; const void *pEnabledFeatures; } VkDeviceCreateInfo;
typedef struct { TYPED; u32 semaphoreType; u64 initialValue; } VkSemaphoreTypeCreateInfo;
typedef struct { TYPED; u32 flags; } VkSemaphoreCreateInfo;
typedef struct { TYPED; u32 flags, semaphoreCount; const u64 *pSemaphores, *pValues; } VkSemaphoreWaitInfo;
typedef struct { TYPED; u64 semaphore, value; } VkSemaphoreSignalInfo;
typedef struct { TYPED; u32 flags, imageType, format, extent[3], mipLevels, arrayLayers, samples, tiling, usage, sharingMode, queueFamilyIndexCount; const u32 *pQueueFamilyIndices; u32 initialLayout; } VkImageCreateInfo;
typedef struct { TYPED; u32 flags; u64 size; u32 usage, sharingMode, queueFamilyIndexCount; const u32 *pQueueFamilyIndices; } VkBufferCreateInfo;
typedef struct { u64 size, alignment; u32 memoryTypeBits; } VkMemoryRequirements;
typedef struct { TYPED; u64 allocationSize; u32 memoryTypeIndex; } VkMemoryAllocateInfo;
typedef struct { TYPED; u32 flags, queueFamilyIndex; } VkCommandPoolCreateInfo;
typedef struct { TYPED; u64 commandPool; u32 level, commandBufferCount; } VkCommandBufferAllocateInfo;
typedef struct { TYPED; u32 flags; const void *pInheritanceInfo; } VkCommandBufferBeginInfo;
typedef struct { u64 bufferOffset; u32 bufferRowLength, bufferImageHeight, aspectMask, mipLevel, baseArrayLayer, layerCount; int32_t imageOffset[3]; u32 imageExtent[3]; } VkBufferImageCopy;
typedef struct { TYPED; u32 srcAccessMask, dstAccessMask; } VkMemoryBarrier;
typedef struct { TYPED; u32 waitSemaphoreValueCount; const u64 *pWaitSemaphoreValues; u32 signalSemaphoreValueCount; const u64 *pSignalSemaphoreValues; } VkTimelineSemaphoreSubmitInfo;
typedef struct { TYPED; u32 waitSemaphoreCount; const u64 *pWaitSemaphores; const u32 *pWaitDstStageMask; u32 commandBufferCount; const uintptr_t *pCommandBuffers; u32 signalSemaphoreCount; const u64 *pSignalSemaphores; } VkSubmitInfo;

enum { // VK_STRUCTURE_TYPE_
	APPLICATION_INFO = 0, INSTANCE_CREATE_INFO = 1, DEVICE_QUEUE_CREATE_INFO = 2, DEVICE_CREATE_INFO = 3, SUBMIT_INFO = 4,
	MEMORY_ALLOCATE_INFO = 5, SEMAPHORE_CREATE_INFO = 9, BUFFER_CREATE_INFO = 12, IMAGE_CREATE_INFO = 14,
	COMMAND_POOL_CREATE_INFO = 39, COMMAND_BUFFER_ALLOCATE_INFO = 40, COMMAND_BUFFER_BEGIN_INFO = 42, MEMORY_BARRIER = 46,
	DEBUG_UTILS_MESSENGER_CREATE_INFO = 1000128004, SEMAPHORE_TYPE_CREATE_INFO = 1000207002, TIMELINE_SEMAPHORE_SUBMIT_INFO = 1000207003,
	SEMAPHORE_WAIT_INFO = 1000207004, SEMAPHORE_SIGNAL_INFO = 1000207005, VALIDATION_FEATURES = 1000247000,
};

enum {
	API_VERSION_1_3 = 1 << 22 | 3 << 12, ERROR_INITIALIZATION_FAILED = -3, PHYSICAL_DEVICE_TYPE_CPU = 4,
	VALIDATE_SYNCHRONIZATION = 4, SEVERITY_WARNING = 0x100, SEVERITY_ERROR = 0x1000, MESSAGE_TYPE_VALIDATION = 2,
	SEMAPHORE_TYPE_TIMELINE = 1, IMAGE_TYPE_2D = 1, IMAGE_ASPECT_COLOR = 1, IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL = 6,
	USAGE_TRANSFER_SRC = 1, USAGE_TRANSFER_DST = 2, MEMORY_DEVICE_LOCAL = 1, MEMORY_HOST_VISIBLE = 2, MEMORY_HOST_COHERENT = 4,
	COMMAND_BUFFER_SIMULTANEOUS_USE = 4, STAGE_TRANSFER = 0x1000, STAGE_HOST = 0x4000, STAGE_ALL_COMMANDS = 0x10000,
	ACCESS_TRANSFER_WRITE = 0x1000, ACCESS_HOST_READ = 0x2000,
};

// Each command's result, name and parameters. Handles are u64.
#define COMMANDS(X) \
	X(int, vkEnumeratePhysicalDevices, u64, u32 *, uintptr_t *) \
	X(void, vkGetPhysicalDeviceProperties, u64, VkPhysicalDeviceProperties *) \
	X(void, vkGetPhysicalDeviceMemoryProperties, u64, VkPhysicalDeviceMemoryProperties *) \
	X(int, vkCreateDebugUtilsMessengerEXT, u64, const VkDebugUtilsMessengerCreateInfoEXT *, void *, u64 *) \
	X(int, vkCreateDevice, u64, const VkDeviceCreateInfo *, void *, uintptr_t *) \
	X(void, vkGetDeviceQueue, u64, u32, u32, uintptr_t *) \
	X(int, vkCreateSemaphore, u64, const VkSemaphoreCreateInfo *, void *, u64 *) \
	X(int, vkSignalSemaphore, u64, const VkSemaphoreSignalInfo *) \
	X(int, vkWaitSemaphores, u64, const VkSemaphoreWaitInfo *, u64) \
	X(int, vkCreateImage, u64, const VkImageCreateInfo *, void *, u64 *) \
	X(int, vkCreateBuffer, u64, const VkBufferCreateInfo *, void *, u64 *) \
	X(void, vkGetImageMemoryRequirements, u64, u64, VkMemoryRequirements *) \
	X(void, vkGetBufferMemoryRequirements, u64, u64, VkMemoryRequirements *) \
	X(int, vkAllocateMemory, u64, const VkMemoryAllocateInfo *, void *, u64 *) \
	X(int, vkBindImageMemory, u64, u64, u64, u64) \
	X(int, vkBindBufferMemory, u64, u64, u64, u64) \
	X(int, vkMapMemory, u64, u64, u64, u64, u32, void **) \
	X(int, vkCreateCommandPool, u64, const VkCommandPoolCreateInfo *, void *, u64 *) \
	X(int, vkAllocateCommandBuffers, u64, const VkCommandBufferAllocateInfo *, uintptr_t *) \
	X(int, vkBeginCommandBuffer, u64, const VkCommandBufferBeginInfo *) \
	X(void, vkCmdCopyImageToBuffer, u64, u64, u32, u64, u32, const VkBufferImageCopy *) \
	X(void, vkCmdPipelineBarrier, u64, u32, u32, u32, u32, const VkMemoryBarrier *, u32, void *, u32, void *) \
	X(int, vkEndCommandBuffer, u64) \
	X(int, vkQueueSubmit, u64, u32, const VkSubmitInfo *, u64) \
	X(int, vkDeviceWaitIdle, u64) \
	X(void, vkDestroyCommandPool, u64, u64, void *) \
	X(void, vkDestroyBuffer, u64, u64, void *) \
	X(void, vkDestroyImage, u64, u64, void *) \
	X(void, vkFreeMemory, u64, u64, void *) \
	X(void, vkDestroySemaphore, u64, u64, void *) \
	X(void, vkDestroyDevice, u64, void *) \
	X(void, vkDestroyDebugUtilsMessengerEXT, u64, u64, void *) \
	X(void, vkDestroyInstance, u64, void *)

// Every texture on the device, by the index that gpu.Device.TextureIndex gave it.
#ifndef TEXTURES_GLSL
#define TEXTURES_GLSL
#extension GL_EXT_nonuniform_qualifier : require

layout(set = 1, binding = 0) uniform texture2D bindlessImages[];
layout(set = 1, binding = 0) uniform textureCube bindlessCubes[];
layout(set = 1, binding = 1) uniform sampler bindlessSamplers[];

// A sampler2D must be made where it is used, so this cannot be a function.
#define textureAt(index) nonuniformEXT(sampler2D(bindlessImages[nonuniformEXT((index) & 0xffffu)], bindlessSamplers[nonuniformEXT((index) >> 16)]))
#define cubeAt(index) nonuniformEXT(samplerCube(bindlessCubes[nonuniformEXT((index) & 0xffffu)], bindlessSamplers[nonuniformEXT((index) >> 16)]))

#endif

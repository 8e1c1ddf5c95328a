// The scene's buffers, which shaders reach by address. The block is a SceneBuffers.
//
// Nothing checks an index. Lavapipe 26 runs the rest of a loop's body once more after its test has
// failed, and still makes the reads whose address is the same in every thread. Those must be valid.
#ifndef SCENE_GLSL
#define SCENE_GLSL
#extension GL_EXT_buffer_reference : require
#include "layout.glsl"

#define LIST(Name, Item, alignment) layout(buffer_reference, buffer_reference_align = alignment) restrict readonly buffer Name { Item at[]; }
LIST(InstanceList, Instance, 16);
LIST(SubmeshList, Submesh, 16);
LIST(FloatList, float, 4);
LIST(GroupList, ClusterGroup, 16);
LIST(BatchList, Batch, 4);
LIST(IndexList, uint, 4);
LIST(ClusterList, Cluster, 16);
LIST(MaterialList, Material, 16);
LIST(AppearanceList, Appearance, 16);

layout(binding = 2, std140) uniform SceneBlock {
    InstanceList instances;
    SubmeshList submeshes;
    IndexList positions;
    IndexList attributes;
    GroupList groups;
    BatchList batches;
    IndexList indices;
    ClusterList clusters;
    MaterialList materials;
    FloatList lees;
    AppearanceList appearances;
    uint appearanceCount;
    Wind wind, lastWind;
};

// A scene in which no node has an appearance reads none.
#define appearanceOf(instance) appearances.at[(instance) < appearanceCount ? (instance) : 0u]
uint appearanceFlagsOf(uint instance) { return appearanceCount > 1u ? appearanceOf(instance).flags : DEFAULT_APPEARANCE; }
vec3 tintOf(uint instance) { return appearanceCount > 1u ? appearanceOf(instance).tint : vec3(1.0); }

#endif

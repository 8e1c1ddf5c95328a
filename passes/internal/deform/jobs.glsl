// A thread for each vertex of a list of jobs. The includer declares jobs, jobCount, positions and attributes.
#define POSITION_WORDS positions
#define ATTRIBUTE_WORDS attributes
#include "vertices.glsl"
#include "vertex_jobs.glsl"

// A deformed vertex is never on a grid. Its place counts words.
uvec3 loadPosition(uint at) { return uvec3(positions[at], positions[at + 1u], positions[at + 2u]); }
void storePosition(uint at, uvec3 words) { positions[at] = words.x, positions[at + 1u] = words.y, positions[at + 2u] = words.z; }

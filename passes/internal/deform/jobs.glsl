// A thread for each vertex of a list of jobs. The includer declares jobs, jobCount and positions.

vec3 loadPosition(uint i) { return vec3(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]); }
void storePosition(uint i, vec3 p) { positions[3 * i] = p.x, positions[3 * i + 1] = p.y, positions[3 * i + 2] = p.z; }

uint threadIndex() { return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x; }

uint jobOf(uint thread) {
    uint low = 0u;
    for (uint high = jobCount; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (jobs[middle].firstThread <= thread) low = middle;
        else high = middle;
    }
    return low;
}

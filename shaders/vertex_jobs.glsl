// A thread for each vertex of a list of jobs. The includer declares jobs and jobCount.

uint packDirection(vec3 v) { return dot(v, v) > 0.0 ? packSnorm2x16(encodeOctahedral(v)) : 0u; }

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

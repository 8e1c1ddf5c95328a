// A node's first parameter is how far it wobbles, in metres, and its second how many ripples it has.
void keelVertex(KeelPoint p, inout KeelVertex v) {
    v.offset = p.normal * p.nodeParameters.x * sin(p.nodeParameters.y * p.position.y - 4.0 * p.time);
}

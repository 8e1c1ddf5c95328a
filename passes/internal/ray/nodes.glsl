// The nodes of a tree, for shaders that fit them. A box is its least corner and its greatest.

layout(buffer_reference, buffer_reference_align = 16) coherent buffer Nodes { TreeNode at[]; };

const float FAR = 3e38;

mat2x3 boundsOfNode(Nodes nodes, int node) {
    mat2x3 box;
    for (int axis = 0; axis < 3; axis++) {
        vec4 low = nodes.at[node].sides[2 * axis], high = nodes.at[node].sides[2 * axis + 1];
        box[0][axis] = min(min(min(low.x, low.y), min(low.z, low.w)), FAR), box[1][axis] = max(max(largest(high.xyz), high.w), -FAR);
    }
    return box;
}

// As TreeNode.SetBox does in Go.
void setBox(Nodes nodes, uint node, int slot, mat2x3 box) {
    box[1] += max(2e-7 * abs(box[1]), 1e-15);
    for (int axis = 0; axis < 3; axis++) nodes.at[node].sides[2 * axis][slot] = box[0][axis], nodes.at[node].sides[2 * axis + 1][slot] = box[1][axis];
}

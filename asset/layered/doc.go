// Package layered bakes a stack of material layers down to one ordinary glTF material, so that
// layers cost nothing at run time. Masks can use maps that are generated from the mesh: dirt in
// cavities, wear on edges. docs/reference/packages.md describes the TOML.
//
// The generated maps come from the triangles and their normals, and not from a normal map. With r for the radius:
//
//   - ao is the cosine-weighted share of the sky that is open.
//   - cavity is twice the share that is hidden within r.
//   - curvature is the mean curvature within r: 0.5 where it is flat, 1 on a cube's edge, and 0 in a square groove.
//   - roughness is what the spread of normals within r makes of a mirror that is seen from afar, and composite is
//     what it makes of the model's own roughness.
//   - height runs from the model's lowest point to its highest, and up from facing down to facing up.
//
// Layers blend in linear light. A normal map replaces the bumps below it with the blend "normal", and adds to them
// with any other.
//
// Each PNG has a copy in BC7, with its mips. Normal maps are BC7 too, since BC5 has no channel for the detail that
// a mip has lost. If a copy is missing, or its PNG has been edited, the loader warns and the PNG is drawn.
// tools/validate-materials.sh checks the results with Khronos' validator.
package layered

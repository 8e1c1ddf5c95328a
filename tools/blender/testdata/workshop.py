"""Uses the add-on as an artist would, mistakes included, and leaves an export of a scene that has everything.

blender --background --factory-startup --python-exit-code 1 --python workshop.py -- FILE.blend
"""

import math
import os
import sys
import unittest
from pathlib import Path
from unittest import mock

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from rooms import ball, box, camera, finish, keel, light, material, node, paint, plain, start, surround  # noqa: E402

check = unittest.TestCase()


def animate(owner, name, keys):
    for frame, value in reversed(keys.items()):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def adjusted(tree):
    """An image that is black on its left and white on its right, tiled, and seen through other nodes."""
    image = bpy.data.images.new("Halves", 8, 4)
    image.pixels = [channel for texel in range(32) for channel in [float(texel % 8 >= 4)] * 3 + [1]]
    tiled = node(tree, "Mapping", {"Vector": node(tree, "TexCoord").outputs["UV"], "Scale": (3, 3, 1)})
    texture = node(tree, "TexImage", {"Vector": tiled}, image=image)
    ramp = node(tree, "ValToRGB", {0: texture})
    ramp.color_ramp.elements[0].color, ramp.color_ramp.elements[1].color = (0.5, 0, 0, 1), (0, 0.2, 1, 1)
    roughness = node(tree, "Math", {0: texture, 1: -0.6, 2: 0.8}, operation="MULTIPLY_ADD")
    return node(tree, "BsdfPrincipled", {"Base Color": ramp, "Roughness": roughness, "Metallic": 1})


def build():
    scene = bpy.context.scene
    scene.unit_settings.scale_length, scene.frame_start, scene.frame_end, scene.render.fps = 0.5, 11, 30, 10
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 1.5
    surround((0.1, 0.2, 0.3), 2)

    light("Sun", "SUN", (0, -1, 1), (0, 0, 0), energy=3, angle=math.radians(4))
    bulb = light("Bulb", "POINT", (1, 2, 3), (0, 0, 0), shadow_soft_size=0.2)
    animate(bulb.data, "energy", {11: 16 * math.pi, 21: 32 * math.pi})
    light("Spot", "SPOT", (0, 0, 3), (0, 0, 0), energy=16 * math.pi, spot_size=0.4, spot_blend=0, shadow_soft_size=0.1)
    watts = 16 if keel.BEFORE_4 else 4 * math.pi
    light("Panel", "AREA", (0, 0, 2), (0, 0, 0), energy=watts, shape="RECTANGLE", size=2, size_y=1).scale = (3, 1, 1)
    light("Disc", "AREA", (0, 0, 2), (0, 0, 0), energy=watts, shape="DISK", size=2)
    light("Off", "POINT", (0, 0, 1), (0, 0, 0)).hide_render = True

    close = camera((0, -2, 0), (0, 0, 0), "Close", type="ORTHO", ortho_scale=16)
    wide = camera((0, -4, 1), (0, 0, 1), 'Wide "é" \\ $x', lens=36, shift_y=0.09)
    wide.data.dof.use_dof, wide.data.dof.aperture_fstop = True, 2
    animate(wide, "location", {11: (0, -4, 1), 21: (2, -6, 1)})
    for frame, shown in (11, wide), (26, close):
        scene.timeline_markers.new("", frame=frame).camera = shown

    glass = material(
        "Glass",
        lambda tree: node(tree, "BsdfGlass", {"Color": (1, 0.5, 1), "IOR": 1.6}),
        lambda tree: node(tree, "VolumeAbsorption", {"Color": (1, 1, 0.5), "Density": 4}),
    )
    wide.data.dof.focus_object = ball("Ball", 1, (0, 0, 0), glass)
    box("Slab", (2, 0, 0), (5, 0.1, 2.9), glass)
    bpy.ops.mesh.primitive_plane_add()
    finish("Pane", glass).visible_shadow = False
    crate = box("Crate", (-1, -1, -1), (0, 0, 0), plain("Matte", "BsdfDiffuse", {"Color": (0.2, 0.4, 0.6)}))
    animate(crate, "location", {11: (0, 0, 0), 21: (0, 0, 4)})
    crate.hide_set(True)
    box("Screen", (0, 0, 0), (1, 1, 1), plain("Glow", "Emission", {"Color": (1, 0.5, 0), "Strength": 8})).visible_camera = False
    bpy.ops.mesh.primitive_plane_add()
    grid = finish("Grid", None)
    grid.instance_type, grid.show_instancer_for_render = "VERTS", False
    box("Stud", (0, 0, 0), (1, 1, 1), paint((1, 1, 1))).parent = grid
    bpy.ops.mesh.primitive_plane_add()
    finish("Tiles", material("Adjusted", adjusted))
    bpy.ops.object.text_add()
    finish("Text", None)
    bpy.context.view_layer.objects.active = bpy.data.objects["Slab"]
    scene.frame_set(15)


def state():
    """Returns what an export in this Blender would be likely to change."""
    blocks = {(kind, block.name) for kind in ("objects", "materials", "meshes", "images", "scenes") for block in getattr(bpy.data, kind)}
    objects = [(o.name, o.select_get(), o.hide_get(), o.mode, [s.material for s in o.material_slots]) for o in bpy.data.objects]
    nodes = [len(m.node_tree.nodes) for m in bpy.data.materials]
    paths = bpy.data.filepath, [image.filepath for image in bpy.data.images]
    return blocks, objects, nodes, paths, bpy.data.is_dirty, bpy.context.scene.frame_current, Path(bpy.data.filepath).read_bytes()


def fails(cause):
    with check.assertRaisesRegex(RuntimeError, cause):
        bpy.ops.keel.open_studio()


def main(blend):
    keel.register()
    start()
    build()
    fails("save the .blend first")
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    with mock.patch.dict(os.environ, KEEL_DEMO="no such demo"):
        fails("no such demo is not a program; choose it under Preferences")
    folder = blend.with_suffix(".keel")
    folder.touch()
    fails("cannot write in the folder .*keel: ")
    folder.unlink()

    bpy.ops.object.mode_set(mode="EDIT")
    before = state()
    check.assertEqual(bpy.ops.keel.open_studio(), {"FINISHED"})
    check.assertEqual(state(), before)

    # The artist saves in the studio, restarts Blender, and exports a change that the .blend does not have.
    with (folder / "stage.toml").open("a") as stage:
        stage.write('\n[[node]]\nname = "Disc"\ncandela = 9\n')
    first = keel.studio_of(bpy.data.filepath).process
    keel.studio_of.cache_clear()
    bpy.data.lights["Sun"].energy = 5
    bpy.ops.keel.open_studio()
    check.assertIsNone(keel.studio_of(bpy.data.filepath).process)

    missing = bpy.data.images.new("Missing", 1, 1)
    missing.source, missing.filepath = "FILE", "//lost.exr"
    surround(lambda tree: node(tree, "TexEnvironment", image=missing))
    before, files = state(), {path: path.read_bytes() for path in folder.iterdir()}
    fails("cannot read its image .*lost.exr")
    check.assertEqual(state(), before)
    check.assertEqual({path: path.read_bytes() for path in folder.iterdir()}, files)

    bpy.ops.keel.close_studio()
    first.wait(30)
    keel.unregister()


main(Path(sys.argv[-1]))

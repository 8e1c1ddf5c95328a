"""Builds rooms, presses the add-on's button in each, and has Cycles draw it.

blender --background --factory-startup --python-exit-code 1 --python rooms.py -- FOLDER WIDTH SAMPLES ROOM...
"""

import math
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent.parent))
import keel  # noqa: E402


def node(tree, kind, inputs=(), **properties):
    """Adds a node. An input is given by its name or its number, and takes a value, an output or a node."""
    added = tree.nodes.new("ShaderNode" + kind)
    for name, value in properties.items():
        setattr(added, name, value)
    for name, value in dict(inputs).items():
        socket = added.inputs[name]
        if isinstance(value, bpy.types.Node | bpy.types.NodeSocket):
            tree.links.new(value.outputs[0] if isinstance(value, bpy.types.Node) else value, socket)
        else:
            socket.default_value = (*value, 1) if socket.type == "RGBA" else value
    return added


def shade(owner, surface, volume=None):
    """Gives a material, a world or a light the shaders that two functions add to its tree."""
    owner.use_nodes = True
    tree = owner.node_tree
    for name, shader in ("Surface", surface), ("Volume", volume):
        if shader:
            tree.links.new(shader(tree).outputs[0], tree.get_output_node("ALL").inputs[name])
    return owner


def material(name, surface, volume=None):
    return shade(bpy.data.materials.new(name), surface, volume)


def plain(name, kind, inputs):
    return material(name, lambda tree: node(tree, kind, inputs))


def paint(color, roughness=0.5):
    return plain("Paint", "BsdfPrincipled", {"Base Color": color, "Roughness": roughness})


def finish(name, look):
    thing = bpy.context.object
    thing.name = name
    if look:
        thing.data.materials.append(look)
    return thing


def box(name, low, high, look):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(low) + Vector(high)) / 2)
    bpy.context.object.scale = Vector(high) - Vector(low)
    return finish(name, look)


def ball(name, radius, at, look):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius, location=at)
    bpy.ops.object.shade_smooth()
    return finish(name, look)


def place(data, at, toward, **properties):
    for name, value in properties.items():
        setattr(data, name, value)
    thing = bpy.data.objects.new(data.name, data)
    thing.location, thing.rotation_euler = at, (Vector(at) - Vector(toward)).to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(thing)
    return thing


def light(name, kind, at, toward, **properties):
    return place(bpy.data.lights.new(name, kind), at, toward, **properties)


def camera(at, toward, name="Camera", **properties):
    bpy.context.scene.camera = place(bpy.data.cameras.new(name), at, toward, **properties)
    return bpy.context.scene.camera


def surround(color, strength=1):
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    shade(world, lambda tree: node(tree, "Background", {"Color": color(tree) if callable(color) else color, "Strength": strength}))


def walls(look, floor):
    """A room of 5 by 5 by 2.8, with a window toward -X."""
    box("Floor", (-2.6, -2.6, -0.1), (2.6, 2.6, 0), floor)
    for low, high in (
        ((-2.6, -2.6, 2.8), (2.6, 2.6, 2.9)),
        ((-2.6, 2.5, 0), (2.6, 2.6, 2.8)),
        ((-2.6, -2.6, 0), (2.6, -2.5, 2.8)),
        ((2.5, -2.5, 0), (2.6, 2.5, 2.8)),
        ((-2.6, -2.5, 0), (-2.5, 0, 2.8)),
        ((-2.6, 1.8, 0), (-2.5, 2.5, 2.8)),
        ((-2.6, 0, 0), (-2.5, 1.8, 0.9)),
        ((-2.6, 0, 2.3), (-2.5, 1.8, 2.8)),
    ):
        box("Wall", low, high, look)


def day():
    """A window, a sun, an area lamp, a screen and a glass ball, in Blender's usual material."""
    walls(paint((0.75, 0.72, 0.68)), paint((0.35, 0.2, 0.1), 0.4))
    box("Table", (-0.5, 0.2, 0), (0.7, 1, 0.7), paint((0.1, 0.25, 0.4)))
    ball("Ball", 0.35, (0.1, 0.5, 1.05), plain("Glass", "BsdfGlass", {"Color": (1, 1, 1), "Roughness": 0, "IOR": 1.5}))
    box("Screen", (0.2, 2.45, 1.1), (1.8, 2.49, 2), plain("Screen", "Emission", {"Color": (0.2, 0.5, 1), "Strength": 4}))
    light("Sun", "SUN", (-3, -0.6, 2.2), (0, 0, 0), energy=5, color=(1, 0.95, 0.85), angle=math.radians(2))
    light("Panel", "AREA", (1, -0.3, 2.75), (1, -0.3, 0), energy=30, shape="RECTANGLE", size=1.2, size_y=0.5)
    surround((0.5, 0.7, 1), 1.5)
    camera((1.4, -2.2, 1.5), (-0.4, 1.2, 1.1), lens=22)


def night():
    """Each kind of lamp in a scene whose unit is 10 cm, on materials that Blender's exporter does not read."""

    def tiles(tree):
        colors = {"Color1": (0.6, 0.55, 0.5), "Color2": (0.1, 0.08, 0.06), "Scale": 5}
        matte = node(tree, "BsdfDiffuse", {"Color": node(tree, "TexChecker", colors)})
        gloss = node(tree, "BsdfGlossy" if keel.BEFORE_4 else "BsdfAnisotropic", {"Color": (1, 1, 1), "Roughness": 0.3})
        return node(tree, "MixShader", {0: 0.05, 1: matte, 2: gloss})

    def grouped(tree):
        group = bpy.data.node_groups.new("Plaster", "ShaderNodeTree")
        for side, kind in ("INPUT", "NodeSocketColor"), ("OUTPUT", "NodeSocketShader"):
            if keel.BEFORE_4:
                getattr(group, side.lower() + "s").new(kind, side)
            else:
                group.interface.new_socket(side, in_out=side, socket_type=kind)
        matte = node(group, "BsdfDiffuse", {"Color": group.nodes.new("NodeGroupInput")})
        group.links.new(matte.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
        return node(tree, "Group", {0: (0.45, 0.5, 0.55)}, node_tree=group)

    bpy.context.scene.unit_settings.scale_length = 0.1
    walls(material("Plaster", grouped), material("Tiles", tiles))
    bottle = material(
        "Bottle",
        lambda tree: node(tree, "BsdfPrincipled", {"Base Color": (1, 1, 1), "Roughness": 0, keel.TRANSMISSION: 1}),
        lambda tree: node(tree, "VolumeAbsorption", {"Color": (0.2, 0.9, 0.4), "Density": 6}),
    )
    box("Slab", (0.6, 0.4, 0.01), (1.5, 0.55, 1.2), bottle)
    box("Bare", (-1.9, 1.2, 0), (-1.3, 1.8, 0.8), None)
    box("Hidden", (-1, -1, 0), (1, 0, 2), None).hide_render = True
    light("Spot", "SPOT", (-1, 1.5, 2.6), (-1.2, 2.5, 1), energy=60, spot_size=1.1, spot_blend=0.6, shadow_soft_size=0.05)
    light("Grid", "AREA", (-0.4, 0.9, 2.7), (-0.4, 0.9, 0), energy=8, size=0.5, spread=math.radians(40))
    light("Disc", "AREA", (1.2, 1.9, 1.8), (1.2, 2.5, 1.2), energy=3, color=(1, 0.3, 0.2), shape="DISK", size=0.4)
    light("Oval", "AREA", (-2.3, -0.5, 1.5), (0, 0, 1), energy=6, color=(0.3, 0.4, 1), shape="ELLIPSE").scale = (1, 0.3, 1)
    bulb = light("Bulb", "POINT", (1.8, 0, 2), (0, 0, 0), energy=15, shadow_soft_size=0.15)
    shade(bulb.data, lambda tree: node(tree, "Emission", {"Color": node(tree, "Blackbody", {0: 2700}), "Strength": 1.5}))
    camera((0.6, -2.3, 1.6), (-0.2, 1.2, 0.9), lens=24, shift_x=0.05, shift_y=-0.03)


def yard():
    box("Ground", (-6, -6, -0.1), (6, 6, 0), paint((0.3, 0.3, 0.3), 0.8))
    ball("Mirror", 0.8, (1.5, 0, 0.8), plain("Chrome", "BsdfPrincipled", {"Metallic": 1, "Roughness": 0.1}))
    post, posts = box("Post", (-0.15, -0.15, 0), (0.15, 0.15, 1.5), paint((0.7, 0.3, 0.2))), bpy.data.collections.new("Posts")
    post.users_collection[0].objects.unlink(post)
    posts.objects.link(post)
    for x in range(3):
        bpy.ops.object.collection_instance_add(collection=posts.name, location=(-3 + x, x, 0))
    camera((0, -7, 1.6), (0, 0, 1.2), lens=28)


def sky():
    """A Sky Texture with its sun, over instances of a collection."""
    yard()
    surround(lambda tree: node(tree, "TexSky", sun_elevation=0.5, sun_rotation=2.1), 0.05)


def panorama():
    """An image with a small sun, which a script has painted and nobody has saved, turned and tilted."""
    yard()
    v, u = np.mgrid[0.5:128, 0.5:256] / np.array([128, 256]).reshape(2, 1, 1)
    pixels = np.dstack([*((1.2 + np.cos(2 * np.pi * (u - i / 3))) * v / 3 for i in range(3)), np.ones_like(u)])
    pixels[90, 40, :3] = 3000
    image = bpy.data.images.new("Painted", 256, 128, float_buffer=True)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())

    def mapped(tree):
        turned = node(tree, "Mapping", {"Vector": node(tree, "TexCoord"), "Rotation": (0.2, 0, 0.9)})
        return node(tree, "TexEnvironment", {"Vector": turned}, image=image)

    surround(mapped, 2)


def start(width=64):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    render = bpy.context.scene.render
    render.resolution_x, render.resolution_y = width, width * 9 // 16


def draw_with_cycles(path, samples):
    """Keel follows every bounce and clamps nothing, so Cycles is told to do the same."""
    scene = bpy.context.scene
    scene.render.engine, cycles = "CYCLES", scene.cycles
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling, cycles.pixel_filter_type = samples, False, False, "BOX"
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 32
    cycles.sample_clamp_indirect = 0
    scene.render.image_settings.file_format = "OPEN_EXR"
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(path))


if __name__ == "__main__":
    folder, width, samples, *names = sys.argv[sys.argv.index("--") + 1 :]
    keel.register()
    for name in names:
        start(int(width))
        globals()[name]()
        bpy.ops.wm.save_as_mainfile(filepath=str(Path(folder, name + ".blend")))
        bpy.ops.keel.open_studio()
        bpy.ops.keel.close_studio()
        if int(samples):
            draw_with_cycles(Path(folder, name + ".exr"), int(samples))

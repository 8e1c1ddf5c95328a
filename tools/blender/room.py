"""Builds the room of docs/guide/tutorial-blender.md, and saves it as room.blend in the current folder.

blender --background --factory-startup --python-exit-code 1 --python room.py
"""

import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

Triple = tuple[float, float, float]


def paint(name: str, color: Triple, roughness: float = 0.6, metallic: float = 0) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    for key, value in {"Base Color": (*color, 1), "Roughness": roughness, "Metallic": metallic}.items():
        inputs[key].default_value = value
    return material


def finish(name: str, material: bpy.types.Material) -> None:
    bpy.context.object.name = name
    bpy.context.object.data.materials.append(material)


def box(name: str, low: Triple, high: Triple, material: bpy.types.Material) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(low) + Vector(high)) / 2)
    bpy.context.object.scale = Vector(high) - Vector(low)
    finish(name, material)


def aim(data: Any, at: Triple, toward: Triple, **properties: Any) -> bpy.types.Object:
    """Puts a light or a camera in the scene."""
    for name, value in properties.items():
        setattr(data, name, value)
    thing = bpy.data.objects.new(data.name, data)
    thing.location, thing.rotation_euler = at, (Vector(at) - Vector(toward)).to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(thing)
    return thing


def build_shell() -> None:
    """It is 5 by 5 by 2.8 m, with a window toward -X."""
    plaster = paint("Plaster", (0.75, 0.72, 0.68))
    box("Floor", (-2.6, -2.6, -0.1), (2.6, 2.6, 0), paint("Floor", (0.35, 0.2, 0.1), 0.5))
    box("Ceiling", (-2.6, -2.6, 2.8), (2.6, 2.6, 2.9), plaster)
    for low, high in (
        ((-2.6, 2.5, 0), (2.6, 2.6, 2.8)),
        ((-2.6, -2.6, 0), (2.6, -2.5, 2.8)),
        ((2.5, -2.5, 0), (2.6, 2.5, 2.8)),
        ((-2.6, -2.5, 0), (-2.5, 0, 2.8)),
        ((-2.6, 1.8, 0), (-2.5, 2.5, 2.8)),
        ((-2.6, 0, 0), (-2.5, 1.8, 0.9)),
        ((-2.6, 0, 2.3), (-2.5, 1.8, 2.8)),
    ):
        box("Wall", low, high, plaster)
    for y in 0.6, 1.2:
        box("Mullion", (-2.58, y - 0.03, 0.9), (-2.52, y + 0.03, 2.3), plaster)


def furnish() -> None:
    wood = paint("Table", (0.1, 0.25, 0.4))
    box("Table", (-0.5, 1.2, 0.68), (1.1, 2.1, 0.74), wood)
    for x in -0.45, 1:
        for y in 1.25, 2:
            box("Leg", (x, y, 0), (x + 0.05, y + 0.05, 0.68), wood)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=(0.2, 1.6, 0.99))
    bpy.ops.object.shade_smooth()
    finish("Ball", paint("Brass", (0.9, 0.65, 0.3), 0.3, 1))
    box("Rug", (-1.4, -0.8, 0), (0.6, 0.8, 0.01), paint("Rug", (0.5, 0.06, 0.04), 1))


def light() -> None:
    aim(bpy.data.lights.new("Sun", "SUN"), (-3, -1.6, 1.5), (0, 0, 0), energy=8, color=(1, 0.92, 0.8), angle=math.radians(1))
    aim(bpy.data.lights.new("Panel", "AREA"), (0.8, 1.2, 2.75), (0.8, 1.2, 0), energy=15, shape="RECTANGLE", size=1.2, size_y=0.5)
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    world.use_nodes = True
    inputs = world.node_tree.nodes["Background"].inputs
    inputs["Color"].default_value, inputs["Strength"].default_value = (0.5, 0.7, 1, 1), 3


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build_shell()
    furnish()
    light()
    bpy.context.scene.camera = aim(bpy.data.cameras.new("Camera"), (1.6, -2, 1.5), (-0.7, 1.4, 1.1), lens=24)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("room.blend").absolute()))

"""Keel's add-on for Blender. One button exports the scene as Cycles draws it, and shows it in Keel's studio.

The artist's Blender only writes a copy of the scene. A second Blender runs this same file on that copy, and
is free to change it. The same export works from a command line, and never saves the .blend:

    blender room.blend --background --python-exit-code 1 --python keel.py -- FOLDER
"""

import argparse
import contextlib
import dataclasses
import functools
import hashlib
import http.client
import json
import math
import os
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import traceback
import urllib.parse
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Material, Node, NodeSocket, Object, Scene
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

bl_info = {
    "name": "Keel",
    "description": "Exports the scene with its world, lights and cameras, and opens it in Keel's studio",
    "version": (1, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Keel, and the Render menu",
    "category": "Import-Export",
}

Json = dict[str, Any]
Floats = NDArray[Any]

# The stage is the artist's, and the studio saves into it. Each export replaces the other three.
STAGE, BASE_STAGE, MODEL, PANORAMA = "stage.toml", "export.toml", "export.glb", "world.hdr"
WARNING, ERROR = "Keel warning: ", "Keel error: "
# Blender 4 changed the Principled BSDF, the strength of area lamps and the falloff of spots.
BEFORE_4 = bpy.app.version < (4, 0, 0)
Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")


class KeelError(Exception):
    """A failure whose message names the cause, for the artist."""


@functools.cache  # So that each is said once.
def warn(message: str) -> None:
    print(WARNING + " ".join(message.splitlines()), flush=True)


# Measuring with Cycles


class Probe:
    """An empty scene in which Cycles evaluates nodes that glTF cannot hold."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.scene = scene = bpy.data.scenes.new("Probe")
        scene.render.engine, scene.render.resolution_percentage = "CYCLES", 100
        scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
        scene.camera = bpy.data.objects.new("Probe", bpy.data.cameras.new("Probe"))
        scene.collection.objects.link(scene.camera)
        self.card = bpy.data.meshes.new("Probe")
        self.card.from_pydata([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [], [(0, 1, 2, 3)])
        self.card.uv_layers.new()

    def render(self, name: str, file_format: str, width: int, height: int, samples: int = 1) -> Path:
        """A lone sample lies in the middle of its pixel."""
        scene, path = self.scene, self.scratch / name
        scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = width, height, samples
        scene.cycles.pixel_filter_type, scene.cycles.filter_width = ("BOX", 1) if samples > 1 else ("GAUSSIAN", 0.01)
        scene.render.image_settings.file_format = file_format
        bpy.ops.render.render(scene=scene.name)
        bpy.data.images["Render Result"].save_render(str(path), scene=scene)
        return path

    def pixels(self, width: int, height: int) -> Floats:
        image = bpy.data.images.load(str(self.render("probe.exr", "OPEN_EXR", width, height)))
        pixels = pixels_of(image)
        bpy.data.images.remove(image)
        return pixels[:, :3]

    def mean(self, side: int) -> Floats:
        return np.array(self.pixels(side, side).mean(axis=0, dtype=float))

    def mean_of_card(self, material: Material, *lamps: Object) -> Floats:
        return np.array(self.pixels_of_card(material, 64, 64, *lamps).mean(axis=0, dtype=float))

    def pixels_of_card(self, material: Material, width: int, height: int, *lamps: Object) -> Floats:
        """The card fills a picture of any shape, and its UVs run from 0 to 1."""
        camera, render, self.scene.world = self.scene.camera, self.scene.render, None
        self.card.materials.append(material)
        camera.data.type, camera.data.ortho_scale, camera.matrix_world = "ORTHO", 2, Matrix.Translation((0, 0, 1))
        shown = [bpy.data.objects.new("Probe", self.card), *lamps]
        for thing in shown:
            self.scene.collection.objects.link(thing)
        render.pixel_aspect_x, render.pixel_aspect_y = max(height / width, 1), max(width / height, 1)
        pixels = self.pixels(width, height)
        render.pixel_aspect_x = render.pixel_aspect_y = 1
        bpy.data.batch_remove(shown)
        self.card.materials.clear()
        return pixels

    def color(self, socket: NodeSocket) -> Floats:
        """Returns the value of a material's socket, or its mean over a card if it varies."""
        origin = socket if socket.is_output else source_of(socket)
        if origin is None or origin.node.type in ("RGB", "VALUE"):
            return np.resize(np.array((origin or socket).default_value, dtype=float), 3)
        material = emitting(origin)
        mean = self.mean_of_card(material)
        bpy.data.materials.remove(material)
        return mean

    def number(self, socket: NodeSocket) -> float:
        return float(self.color(socket) @ (0.2126, 0.7152, 0.0722))

    def tint(self, light: bpy.types.Light) -> Floats:
        """Returns what a light's nodes multiply it by, as they do a sun's."""
        if not light.use_nodes or not light.node_tree:
            return np.ones(3)
        sun = light.copy()
        sun.animation_data_clear()
        for node in sun.node_tree.nodes:
            if node.type in ("TEX_IES", "LIGHT_FALLOFF") and any(output.is_linked for output in node.outputs):
                warn(f'light "{light.name}": its {node.bl_label} node counts only for its Strength')
                for output in node.outputs:
                    replace_output(output, node.inputs["Strength"].default_value)
        if (plain := plain_emission(sun.node_tree)) is not None:
            return plain
        sun.type, sun.color, sun.energy = "SUN", (1, 1, 1), math.pi
        sun = bpy.data.lights[sun.name]  # Its class follows its type.
        sun.angle, white = 0, bpy.data.materials.new("Probe")
        white.use_nodes = True
        set_surface(white, "ShaderNodeBsdfDiffuse").inputs["Color"].default_value = (1, 1, 1, 1)
        return self.mean_of_card(white, bpy.data.objects.new("Probe", sun))


def pixels_of(image: bpy.types.Image) -> Floats:
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(-1, image.channels or 4)


# Node trees


def source_of(socket: NodeSocket) -> NodeSocket | None:
    """Returns the output that feeds an input, past reroutes and muted nodes."""
    while links := [link for link in socket.links if link.is_valid and not link.is_muted]:
        origin, node = links[0].from_socket, links[0].from_node
        if node.type == "REROUTE":
            socket = node.inputs[0]
        elif not node.mute:
            return origin
        elif (socket := next((k.from_socket for k in node.internal_links if k.to_socket == origin), None)) is None:
            break
    return None


def output_socket(tree: bpy.types.NodeTree, name: str) -> NodeSocket | None:
    """Returns what feeds the Surface or the Volume that Cycles uses."""
    output = tree.get_output_node("CYCLES")
    return source_of(output.inputs[name]) if output else None


def upstream(origin: NodeSocket | None, last: str = "") -> set[Node]:
    """Returns the nodes that feed an output. It does not look past those of the type last."""
    nodes, waiting = set(), [origin]
    while waiting:
        if (origin := waiting.pop()) and origin.node not in nodes:
            nodes.add(origin.node)
            if origin.node.type != last:
                waiting += [source_of(socket) for socket in origin.node.inputs if socket.is_linked and socket.enabled]
    return nodes


def reads_image(socket: NodeSocket) -> bool:
    return any(node.type == "TEX_IMAGE" and node.image for node in upstream(source_of(socket)))


def reads_vertex_colors(socket: NodeSocket) -> bool:
    return any(node.type in ("VERTEX_COLOR", "ATTRIBUTE") for node in upstream(source_of(socket)))


def is_procedural(socket: NodeSocket) -> bool:
    """Reports whether an input has a pattern that no image or vertex colour holds."""
    nodes = upstream(source_of(socket))
    patterned = any(node.type.startswith("TEX_") or node.type == "NEW_GEOMETRY" for node in nodes)
    return patterned and not reads_image(socket) and not reads_vertex_colors(socket)


def plain_emission(tree: bpy.types.NodeTree) -> Floats | None:
    """Returns the light of a world or a lamp, if that is only a colour and a strength."""
    surface = output_socket(tree, "Surface")
    if surface is None:
        return np.zeros(3)
    if surface.node.type not in ("BACKGROUND", "EMISSION") or len(upstream(surface)) > 1:
        return None
    inputs = surface.node.inputs
    return np.array(inputs["Color"].default_value[:3]) * float(inputs["Strength"].default_value)


def assign(socket: NodeSocket, value: Any) -> None:
    """Gives an input an output to read, or a number or a colour in place of what it read."""
    if isinstance(value, NodeSocket):
        socket.id_data.links.new(value, socket)
        return
    for link in socket.links:
        socket.id_data.links.remove(link)
    if socket.type == "RGBA":
        socket.default_value = (*np.resize(value, 3), 1)
    elif socket.type == "VALUE":
        socket.default_value = float(np.mean(value))


def replace_output(output: NodeSocket, value: float) -> None:
    constant = output.id_data.nodes.new("ShaderNodeValue").outputs[0]
    constant.default_value = value
    for socket in [link.to_socket for link in output.links]:
        assign(socket, constant)


def set_surface(material: Material, kind: str) -> Node:
    """Adds a shader, and makes it all that the material shows."""
    nodes = material.node_tree.nodes
    for old in [node for node in nodes if node.type == "OUTPUT_MATERIAL"]:
        nodes.remove(old)
    output, shader = nodes.new("ShaderNodeOutputMaterial"), nodes.new(kind)
    output.is_active_output = True
    assign(output.inputs["Surface"], shader.outputs[0])
    return shader


def emitting(origin: NodeSocket) -> Material:
    """Returns a copy of an output's material that emits its value."""
    material = next(m for m in bpy.data.materials if m.node_tree == origin.id_data).copy()
    same = material.node_tree.nodes[origin.node.name].outputs[list(origin.node.outputs).index(origin)]
    assign(set_surface(material, "ShaderNodeEmission").inputs["Color"], same)
    return material


def simplify(tree: bpy.types.NodeTree, rays: tuple[str, ...]) -> bool:
    """Inlines groups, and has Light Path nodes answer for some kinds of ray. Reports whether there were any."""
    area = bpy.context.window.screen.areas[0]
    area.type, area.ui_type = "NODE_EDITOR", "ShaderNodeTree"
    while group := next((n for n in tree.nodes if n.type == "GROUP" and n.node_tree and n.outputs and not n.mute), None):
        area.spaces.active.pin, area.spaces.active.node_tree = True, tree
        for node in tree.nodes:
            node.select = node == group
        tree.nodes.active = group
        for inside in [node for node in group.node_tree.nodes if node.type == "GROUP_INPUT"]:
            for socket, output in zip(group.inputs, inside.outputs, strict=False):
                if output.is_linked and not socket.is_linked and socket.type in ("RGBA", "VALUE"):  # Ungrouping drops it.
                    constant = tree.nodes.new("ShaderNodeRGB" if socket.type == "RGBA" else "ShaderNodeValue")
                    constant.select, constant.outputs[0].default_value = False, socket.default_value
                    assign(socket, constant.outputs[0])
        with bpy.context.temp_override(area=area, region=area.regions[-1]):
            if bpy.ops.node.group_ungroup() != {"FINISHED"}:
                break
    paths = [output for node in tree.nodes if node.type == "LIGHT_PATH" for output in node.outputs if output.is_linked]
    for output in paths:
        replace_output(output, float(output.name in rays))
    return bool(paths)


# Objects


def layer_collections(root: bpy.types.LayerCollection) -> Iterator[bpy.types.LayerCollection]:
    yield root
    for child in root.children:
        yield from layer_collections(child)


def show_as_rendered(scene: Scene) -> None:
    """Blender's exporter reads the viewport, so this makes that show what a render does."""
    for layer in layer_collections(bpy.context.view_layer.layer_collection):
        layer.hide_viewport = False
    for rig in [thing for thing in scene.objects if thing.type == "ARMATURE"]:  # A hidden one still moves its meshes.
        rig.hide_render = False
        if rig.name not in scene.collection.objects:
            scene.collection.objects.link(rig)
    for item in (*bpy.data.collections, *bpy.data.objects):
        item.hide_viewport, item.hide_select = item.hide_render, False
    for thing in bpy.context.view_layer.objects:
        thing.hide_set(False)
    for thing in bpy.data.objects:
        thing.show_instancer_for_viewport = thing.show_instancer_for_render
        for modifier in thing.modifiers:
            modifier.show_viewport = modifier.show_render
            if modifier.type in ("SUBSURF", "MULTIRES"):
                modifier.levels = modifier.render_levels
    for particles in bpy.data.particles:
        particles.display_method, particles.display_percentage = "RENDER", 100
    scene.render.simplify_subdivision = scene.render.simplify_subdivision_render


def has_geometry_nodes(thing: Object) -> bool:
    return any(modifier.type == "NODES" and modifier.show_viewport for modifier in thing.modifiers)


def exports_own_instances(thing: Object) -> bool:
    """Reports whether to leave them to Blender's exporter, which keeps a collection's animation."""
    if thing.instance_type == "COLLECTION" and thing.instance_collection:
        return any(part.animation_data for part in thing.instance_collection.all_objects)
    return thing.type in ("CURVE", "SURFACE", "FONT") and not has_geometry_nodes(thing)


def deforms(thing: Object) -> bool:
    return bool(thing.data.shape_keys) or any(modifier.type == "ARMATURE" for modifier in thing.modifiers)


def realize_instances(scene: Scene) -> list[Object]:
    """Returns the objects that a render shows. Instances and the results of geometry nodes become plain ones."""
    shown: dict[Object, Object] = {}  # Each with its evaluated self, if that is drawn.
    copies, meshes = [], {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing, original = instance.object, instance.object.original
        if thing.type in ("VOLUME", "CURVES", "POINTCLOUD"):
            warn(f'object "{original.name}": volumes, hair curves and point clouds are left out')
        if not instance.is_instance:
            if not (original.parent and original.parent.instance_type in ("VERTS", "FACES")):
                shown[original] = thing if instance.show_self else None
            continue
        parent, matrix = instance.parent.original, instance.matrix_world.copy()
        shown.setdefault(parent, None)
        if thing.type == "LIGHT":
            copies.append((original, thing.data.original, parent, matrix))
        elif thing.type == "MESH" and not exports_own_instances(parent):
            if (key := (original, thing.data.as_pointer())) not in meshes:
                meshes[key] = bpy.data.meshes.new_from_object(thing)
            copies.append((original, meshes[key], parent, matrix))

    instancers = {parent for _, _, parent, _ in copies if not exports_own_instances(parent)}
    frozen = {
        thing: bpy.data.meshes.new_from_object(evaluated) if evaluated else bpy.data.meshes.new(thing.name)
        for thing, evaluated in shown.items()
        if thing.type == "MESH" and not (evaluated and deforms(thing)) and (thing in instancers or has_geometry_nodes(thing))
    }
    for thing in {*instancers, *frozen}:
        thing.instance_type = "NONE"
        for modifier in list(thing.modifiers):
            if thing in frozen or modifier.type in ("NODES", "PARTICLE_SYSTEM"):
                thing.modifiers.remove(modifier)
        if thing in frozen:
            thing.data = frozen[thing]
    objects = list(shown)
    for i, (original, data, parent, matrix) in enumerate(copies):
        copy = bpy.data.objects.new(f"{original.name[:48]} {i + 1}", data)
        copy.parent, copy.matrix_basis = parent, parent.matrix_world.inverted_safe() @ matrix
        copy.visible_camera, copy.visible_shadow = original.visible_camera, original.visible_shadow
        scene.collection.objects.link(copy)
        objects.append(copy)
    bpy.context.view_layer.update()
    return objects


def with_instanced(objects: Iterable[Object]) -> set[Object]:
    found = set(objects)
    for thing in list(found):
        if thing.instance_type == "COLLECTION" and thing.instance_collection:
            found |= with_instanced(thing.instance_collection.all_objects)
    return found


def thickness_of(thing: Object, slot: int) -> float:
    """Returns the usual depth under the faces of one material, as glTF measures it, or 0 if they enclose nothing."""
    evaluated = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh, to_world = evaluated.to_mesh(), thing.matrix_world.to_3x3()
    mesh.calc_loop_triangles()
    points = [to_world @ vertex.co for vertex in mesh.vertices]
    triangles = [tuple(triangle.vertices) for triangle in mesh.loop_triangles]
    own = [triangle.index for triangle in mesh.loop_triangles if triangle.material_index == slot]
    evaluated.to_mesh_clear()
    corners = np.array(points).reshape(-1, 3)[np.array(triangles, dtype=int).reshape(-1, 3)[own]]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    if not areas.sum() > 0:
        return 0
    # Rays tell a closed mesh even where its seams are split, or its faces have several materials.
    tree, rays, depths = BVHTree.FromPolygons(points, triangles), 128, []
    step = 1e-5 * float(np.ptp(corners.reshape(-1, 3), axis=0).max())
    for i in np.searchsorted(np.cumsum(areas), (np.arange(rays) + 0.5) / rays * areas.sum()):
        inward = Vector(-normals[i] / areas[i])
        origin = Vector((0.27, 0.32, 0.41) @ corners[i])
        side = -1 if to_world.determinant() < 0 else 1
        _, normal, _, distance = tree.ray_cast(origin + inward * (side * step), inward * side)
        if normal is not None and normal.dot(inward) > 0:
            depths.append(distance)
    mean_scale = float(np.linalg.norm(np.array(to_world), axis=1).mean())
    return float(np.median(depths)) / mean_scale if len(depths) > 0.95 * rays else 0


# Materials

SPECULAR, TRANSMISSION, EMISSION = (
    ("Specular", "Transmission", "Emission") if BEFORE_4 else ("Specular IOR Level", "Transmission Weight", "Emission Color")
)
BLENDED_INPUTS = ("Base Color", "Metallic", "Roughness", "IOR", SPECULAR, TRANSMISSION)


@dataclass
class Closure:
    """One shader of a material, as the inputs of a Principled BSDF. Each is a socket or a number."""

    kind: str
    weight: float
    inputs: Json


@dataclass
class Amendment:
    """What Blender's exporter does not write of a material."""

    name: str
    gain: Floats = field(default_factory=lambda: np.ones(3))  # It multiplies the base colour.
    extensions: Json = field(default_factory=dict)
    alpha_mode: str = "OPAQUE"
    has_vertex_colors: bool = False
    # These count only on a closed mesh.
    refracts: bool = False
    tints_twice: bool = False
    absorption: Floats = field(default_factory=lambda: np.zeros(3))  # For each of Blender's units.
    thickness: float = 0

    def apply(self, material: Json, metres: float) -> None:
        material.pop("alphaCutoff", None)
        material.update(name=self.name, alphaMode=self.alpha_mode, doubleSided=True)
        pbr, extensions = material.setdefault("pbrMetallicRoughness", {}), material.setdefault("extensions", {})
        *factor, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
        color = (self.gain * factor) ** (2 if self.thickness and self.tints_twice else 1)
        pbr["baseColorFactor"] = [*(color if "baseColorTexture" in pbr else np.minimum(color, 1)), alpha]
        extensions.update(self.extensions)
        if self.thickness:
            volume = extensions["KHR_materials_volume"] = {"thicknessFactor": self.thickness}
            if (strongest := self.absorption.max()) > 0:
                volume.update(attenuationDistance=metres / strongest, attenuationColor=np.exp(-self.absorption / strongest))


def closure_of(node: Node, weight: float) -> Closure:
    sockets = {socket.name: socket for socket in node.inputs if socket.enabled}
    if node.type == "BSDF_PRINCIPLED":
        return Closure(node.type, weight, sockets)
    inputs = {"Base Color": sockets.get("Color", sockets.get("Base Color", 0.0)), "Metallic": 0.0, TRANSMISSION: 0.0}
    if node.type in ("BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC", "BSDF_GLASS", "BSDF_REFRACTION"):
        inputs["Roughness"] = 0.0 if node.distribution == "SHARP" else sockets.get("Roughness", 0.0)
        is_glass = node.type in ("BSDF_GLASS", "BSDF_REFRACTION")
        inputs |= {TRANSMISSION: 1.0, "IOR": sockets["IOR"], SPECULAR: 0.5} if is_glass else {"Metallic": 1.0}
    else:
        inputs[SPECULAR] = 0.0
    if "Normal" in sockets:
        inputs["Normal"] = sockets["Normal"]
    return Closure(node.type, weight, inputs)


class Translation:
    """Rebuilds a material as one Principled BSDF, which is all that Blender's exporter reads."""

    def __init__(self, material: Material, probe: Probe) -> None:
        self.material, self.probe, self.amendment = material, probe, Amendment(material.name)
        self.surfaces: list[Closure] = []
        self.emitters: list[tuple[float, NodeSocket]] = []  # A strength and a colour.
        self.transparency = 0.0
        self.cutout: NodeSocket | None = None

        simplify(material.node_tree, ("Is Camera Ray",))
        surface, volume = (output_socket(material.node_tree, name) for name in ("Surface", "Volume"))
        self.gather(surface, 1)
        if volume and not self.surfaces and not self.emitters:
            warn(f'material "{material.name}": a volume with no surface is left out')
            self.transparency = 1
        self.absorb(volume)
        self.inputs = set_surface(material, "ShaderNodeBsdfPrincipled").inputs
        coverage = max(1 - self.transparency, 0)
        self.write_surface(coverage)
        self.write_emission(coverage)
        self.write_alpha(coverage)

    def color(self, value: Any) -> Floats:
        return self.probe.color(value) if isinstance(value, NodeSocket) else np.full(3, value)

    def number(self, value: Any) -> float:
        return self.probe.number(value) if isinstance(value, NodeSocket) else float(value)

    def gather(self, origin: NodeSocket | None, weight: float) -> None:
        if origin is None or weight < 1e-4:
            return
        node, inputs = origin.node, origin.node.inputs
        if origin.type != "SHADER":
            self.emitters.append((weight, origin))
        elif node.type == "ADD_SHADER":
            for socket in inputs[:2]:
                self.gather(source_of(socket), weight)
        elif node.type == "MIX_SHADER":
            first, second = source_of(inputs[1]), source_of(inputs[2])
            if first and first.node.type == "BSDF_TRANSPARENT" and reads_image(inputs[0]):
                self.cutout, share = inputs[0], 1.0
            else:
                share = min(max(self.number(inputs[0]), 0), 1)
            self.gather(first, weight * (1 - share))
            self.gather(second, weight * share)
        elif node.type in ("EMISSION", "BACKGROUND"):
            self.emitters.append((weight * self.number(inputs["Strength"]), inputs["Color"]))
        elif node.type == "BSDF_TRANSPARENT" and self.color(inputs["Color"]).min() > 0.99:
            self.transparency += weight
        elif node.type == "BSDF_TRANSPARENT":
            pane = {"Base Color": inputs["Color"], "Metallic": 0.0, "Roughness": 0.0, "IOR": 1.0, TRANSMISSION: 1.0}
            self.surfaces.append(Closure(node.type, weight, pane))
        else:
            if node.type == "BSDF_PRINCIPLED":
                self.emitters.append((weight * self.number(inputs["Emission Strength"]), inputs[EMISSION]))
                if reads_image(inputs["Alpha"]):
                    self.cutout = inputs["Alpha"]
                else:
                    alpha = min(max(self.number(inputs["Alpha"]), 0), 1)
                    self.transparency, weight = self.transparency + weight * (1 - alpha), weight * alpha
            if weight > 0:
                self.surfaces.append(closure_of(node, weight))

    def absorb(self, volume: NodeSocket | None) -> None:
        for node in upstream(volume):
            if node.type in ("VOLUME_ABSORPTION", "PRINCIPLED_VOLUME"):
                share = np.maximum(1 - self.color(node.inputs["Color"]), 0)
                if node.type == "PRINCIPLED_VOLUME":
                    share *= np.maximum(1 - np.sqrt(self.color(node.inputs["Absorption Color"])), 0)
                self.amendment.absorption += share * max(self.number(node.inputs["Density"]), 0)

    def take_gloss(self) -> None:
        """A little of a Glossy BSDF over other shaders stands for their highlight, and for no metal."""
        total = sum(closure.weight for closure in self.surfaces)
        for gloss in [c for c in self.surfaces if c.inputs["Metallic"] == 1.0 and c.weight < 0.2 * total]:
            self.surfaces.remove(gloss)
            for closure in self.surfaces:
                closure.weight *= total / (total - gloss.weight)  # Keel takes the highlight's share itself.
                if closure.inputs.get(SPECULAR) == 0.0:
                    closure.inputs |= {SPECULAR: min(gloss.weight / 0.08, 1), "Roughness": gloss.inputs["Roughness"]}

    def blend(self, name: str) -> Any:
        """Returns the output that the heaviest closure with one reads, or else the mean of all their values."""
        values = [(closure.weight, closure.inputs[name]) for closure in self.surfaces if name in closure.inputs]
        for _, value in values:
            if isinstance(value, NodeSocket) and (reads_image(value) or reads_vertex_colors(value) or is_procedural(value)):
                return source_of(value)
        if not values:
            return {"Roughness": 1.0, "IOR": 1.5}.get(name, 0.0)
        return np.average([self.color(value) for _, value in values], axis=0, weights=[weight for weight, _ in values])

    def write_surface(self, coverage: float) -> None:
        amendment, inputs = self.amendment, self.inputs
        self.take_gloss()
        self.surfaces.sort(key=lambda closure: -closure.weight)
        main = self.surfaces[0] if self.surfaces else Closure("", 0, {})
        for name, socket in main.inputs.items():
            if name in BLENDED_INPUTS or socket.type == "SHADER":
                continue
            origin = source_of(socket)
            while origin and origin.node.type == "BUMP":  # The exporter would take its heights for normals.
                origin = source_of(origin.node.inputs["Normal"])
            if origin:
                assign(inputs[name], origin)
            else:
                inputs[name].default_value = socket.default_value
        for name in BLENDED_INPUTS:
            assign(inputs[name], self.blend(name))
        amendment.has_vertex_colors = reads_vertex_colors(inputs["Base Color"])

        total = sum(closure.weight for closure in self.surfaces)
        metallic, roughness, specular, transmission = (
            min(max(self.number(inputs[name]), 0), 1) for name in ("Metallic", "Roughness", SPECULAR, TRANSMISSION)
        )
        amendment.gain *= total / max(coverage, 1e-4)
        amendment.refracts = transmission > 0 and main.kind != "BSDF_TRANSPARENT"
        amendment.tints_twice = transmission > 0.5 and (BEFORE_4 or main.kind != "BSDF_PRINCIPLED")
        if specular == 0 and transmission == 0:
            amendment.extensions["KHR_materials_specular"] = {"specularFactor": 0}
        if BEFORE_4 and main.kind == "BSDF_PRINCIPLED":
            # Its diffuse light grows with roughness, and loses nothing to the highlight. Both lines were fitted
            # to the light of a ball under a white sky.
            diffuse, highlight = 0.95 + 0.114 * roughness, (0.2 - 0.16 * roughness) * specular
            amendment.gain *= (diffuse / (1 - highlight)) ** ((1 - metallic) * (1 - transmission))
        for closure in self.surfaces:
            if closure.kind == "BSDF_TRANSLUCENT":
                amendment.extensions["KHR_materials_diffuse_transmission"] = {
                    "diffuseTransmissionFactor": closure.weight / total,
                    "diffuseTransmissionColorFactor": np.clip(self.color(closure.inputs["Base Color"]), 0, 1),
                }

    def write_emission(self, coverage: float) -> None:
        lights = [(strength * self.color(color), strength, color) for strength, color in self.emitters if strength > 0]
        value: Any = sum((light for light, _, _ in lights), np.zeros(3))
        strength = float(value.max())
        value = value / max(strength, 1e-20)
        if lights:
            _, own_strength, color = max(lights, key=lambda light: light[0].sum())
            origin = color if color.is_output else source_of(color)
            if any(node.type.startswith("TEX_") for node in upstream(origin)):
                value, strength = origin, own_strength
        assign(self.inputs[EMISSION], value)
        assign(self.inputs["Emission Strength"], strength / max(coverage, 1e-4))

    def write_alpha(self, coverage: float) -> None:
        assign(self.inputs["Alpha"], source_of(self.cutout) if self.cutout else coverage)
        if self.cutout:
            origin = source_of(self.cutout)
            texture = next(node for node in upstream(origin) if node.type == "TEX_IMAGE" and node.image)
            alphas = pixels_of(texture.image)[::7, -1 if texture.outputs["Alpha"].is_linked else 0]
            is_soft = np.count_nonzero(abs(alphas - 0.5) < 0.4) > 0.2 * np.count_nonzero(alphas > 0.1)
            self.amendment.alpha_mode = "BLEND" if is_soft and self.material.blend_method != "CLIP" else "MASK"
        elif coverage < 1:
            self.amendment.alpha_mode = "BLEND" if coverage > 0 else "MASK"
        if self.amendment.alpha_mode != "OPAQUE":
            self.material.blend_method = "BLEND"  # Or the exporter may leave alpha out.


def give_nodes(material: Material) -> None:
    """Gives a material that uses none the nodes that Cycles draws it with."""
    material.use_nodes = True
    inputs = set_surface(material, "ShaderNodeBsdfPrincipled").inputs
    for name, value in ("Base Color", material.diffuse_color[:3]), ("Metallic", material.metallic), ("Roughness", material.roughness):
        assign(inputs[name], value)


def principled_inputs(material: Material) -> Any:
    return material.node_tree.get_output_node("CYCLES").inputs["Surface"].links[0].from_node.inputs


# Blender's exporter follows the first of these by itself. The result of the second depends only on their inputs.
CHANNEL_NODES = {"SEPARATE_COLOR", "SEPRGB"}
ADJUSTING_NODES = CHANNEL_NODES | {
    "BLACKBODY", "BRIGHTCONTRAST", "CLAMP", "COMBHSV", "COMBINE_COLOR", "COMBRGB", "CURVE_FLOAT", "CURVE_RGB", "GAMMA", "HUE_SAT",
    "INVERT", "MAP_RANGE", "MATH", "MIX", "MIX_RGB", "RGB", "RGBTOBW", "SEPHSV", "VALTORGB", "VALUE",
}  # fmt: skip
LARGEST_ADJUSTED_IMAGE = 2048


def apply_adjustments(material: Material, socket: NodeSocket, probe: Probe) -> None:
    """Replaces an input's images, and the nodes that adjust them, by one image that is placed as they were.

    The exporter would leave those nodes out. Unlike a bake of the mesh, this keeps the detail of an image that tiles.
    """
    nodes = upstream(source_of(socket), "TEX_IMAGE")
    textures = sorted((node for node in nodes if node.type == "TEX_IMAGE"), key=lambda node: node.name)
    between = {node.type for node in nodes} - {"TEX_IMAGE"}
    if between <= CHANNEL_NODES or reads_vertex_colors(socket) or not all(t.image and t.image.size[0] for t in textures):
        return
    if not between <= ADJUSTING_NODES or len({source_of(texture.inputs["Vector"]) for texture in textures}) > 1:
        warn(f'material "{material.name}": its {socket.name} has only one of its images, and no other node; bake it to an image')
        return

    copy = emitting(source_of(socket))
    for texture in textures:
        assign(copy.node_tree.nodes[texture.name].inputs["Vector"], 0)  # It then takes the card's own UVs.
    width, height = (min(max(t.image.size[axis] for t in textures), LARGEST_ADJUSTED_IMAGE) for axis in (0, 1))
    values = np.maximum(probe.pixels_of_card(copy, max(width, 4), max(height, 4)), 0)  # Blender draws nothing smaller.
    bpy.data.materials.remove(copy)
    if socket.name == EMISSION and (peak := float(values.max())) > 1:
        values = values / peak
        socket.node.inputs["Emission Strength"].default_value *= peak
    if socket.type == "RGBA":
        values = np.where(values < 0.0031308, 12.92 * values, 1.055 * values ** (1 / 2.4) - 0.055)
    else:
        values = np.repeat(values @ np.array([[0.2126], [0.7152], [0.0722]]), 3, axis=1)
    image = bpy.data.images.new(f"{material.name} {socket.name}", max(width, 4), max(height, 4), is_data=socket.type != "RGBA")
    image.pixels.foreach_set(np.c_[np.minimum(values, 1), np.ones(len(values))].astype(np.float32).ravel())
    image.pack()

    adjusted, first = material.node_tree.nodes.new("ShaderNodeTexImage"), textures[0]
    adjusted.image, adjusted.extension, adjusted.interpolation = image, first.extension, first.interpolation
    if placement := source_of(first.inputs["Vector"]):
        assign(adjusted.inputs["Vector"], placement)
    assign(socket, adjusted.outputs["Color"])


class Materials:
    """Makes the materials of some objects fit for export. Amendments are by the names that the exporter sees."""

    MOST_BAKES = 32  # Each takes about a second.

    def __init__(self, objects: Iterable[Object], probe: Probe, metres: float) -> None:
        self.probe, self.metres = probe, metres
        self.amendments: dict[str, Amendment] = {}
        drawn = sorted((o for o in objects if o.type in ("MESH", "CURVE", "SURFACE", "FONT")), key=lambda o: o.name)
        default = bpy.data.materials.new("Default")  # That of glTF is a white metal.
        default.use_nodes = True
        if BEFORE_4:
            set_surface(default, "ShaderNodeBsdfDiffuse")
        for mesh in bpy.data.meshes:  # An empty slot in any of them can stop Blender 3's exporter.
            for i in [i for i, material in enumerate(mesh.materials) if not material]:
                mesh.materials[i] = default
        for thing in drawn:
            if not thing.material_slots:
                thing.data.materials.append(default)
        for slot in (slot for thing in drawn for slot in thing.material_slots):
            slot.material = material = bpy.context.view_layer.material_override or slot.material or default
            if material.name not in self.amendments:
                if not material.use_nodes:
                    give_nodes(material)
                self.amendments[material.name] = Translation(material, probe).amendment
                for socket in principled_inputs(material):
                    if socket.type in ("RGBA", "VALUE") and socket.name != "Alpha" and reads_image(socket):
                        apply_adjustments(material, socket, probe)
        self.bake_patterns(drawn)
        self.measure_glass(drawn)
        for material in {slot.material for thing in drawn for slot in thing.material_slots}:
            self.flatten(material)
        for thing in drawn:  # That exporter finds a material's UV map only in a mesh that lists it.
            for material in {slot.material for slot in thing.material_slots} - set(thing.data.materials):
                thing.data.materials.append(material)

    def duplicate(self, material: Material) -> Material:
        copy = material.copy()
        self.amendments[copy.name] = dataclasses.replace(self.amendments[material.name])
        return copy

    def flatten(self, material: Material) -> None:
        """Gives each input that the exporter cannot follow its mean."""
        for socket in principled_inputs(material):
            if socket.is_linked and socket.type in ("RGBA", "VALUE") and not (reads_image(socket) or reads_vertex_colors(socket)):
                if is_procedural(socket) and socket.name in ("Base Color", EMISSION):
                    name = self.amendments[material.name].name
                    warn(f'material "{name}": some objects have the mean of its {socket.name}; bake it to an image')
                assign(socket, self.probe.color(socket))

    def measure_glass(self, objects: list[Object]) -> None:
        """glTF keeps thickness in the material, so each thickness takes a copy."""
        thicknesses: dict[Any, float] = {}
        copies: dict[Any, Material] = {}
        bpy.context.view_layer.update()
        solids = []
        for thing in objects:
            for i, slot in enumerate(thing.material_slots):
                if self.amendments[slot.material.name].refracts:
                    shape = (thing if thing.modifiers else thing.data, i, thing.matrix_world.to_scale().to_tuple(4))
                    if shape not in thicknesses:
                        thicknesses[shape] = float(f"{thickness_of(thing, i):.3g}")
                    solids.append((slot, slot.material, thicknesses[shape]))
        for slot, material, thickness in solids:
            if thickness > 0:
                if (material, thickness) not in copies:
                    copy = copies[material, thickness] = self.duplicate(material)
                    self.amendments[copy.name].thickness = thickness
                slot.link = "OBJECT"
                slot.material = copies[material, thickness]

    def bake_patterns(self, objects: list[Object]) -> None:
        """Bakes the procedural colours of the largest meshes. Objects that share a mesh share its pattern."""
        users: dict[Any, list[Object]] = {}
        for thing in sorted(objects, key=lambda o: -o.dimensions.length):
            materials = tuple(slot.material for slot in thing.material_slots)
            if thing.type == "MESH" and thing.data.polygons and patterns_of(materials):
                users.setdefault((thing.data, materials), []).append(thing)
        for i, ((mesh, materials), things) in enumerate(list(users.items())[: self.MOST_BAKES]):
            if not (layer := mesh.uv_layers.new(name=f"Keel {i}")):  # It has as many as it can.
                continue
            layer, copies = layer.name, [self.duplicate(material) for material in materials]
            for name in patterns_of(materials):
                image = self.bake(things[0], layer, [principled_inputs(material)[name] for material in materials])
                for copy in copies:
                    if is_procedural(socket := principled_inputs(copy)[name]):
                        uv, texture = (copy.node_tree.nodes.new(kind) for kind in ("ShaderNodeUVMap", "ShaderNodeTexImage"))
                        uv.uv_map, texture.image = layer, image
                        assign(texture.inputs["Vector"], uv.outputs[0])
                        assign(socket, texture.outputs["Color"])
            for thing in things:
                for slot, copy in zip(thing.material_slots, copies, strict=True):
                    slot.link = "OBJECT"
                    slot.material = copy

    def bake(self, thing: Object, layer: str, sockets: list[NodeSocket]) -> bpy.types.Image:
        """Unwraps a mesh into one of its UV maps, and bakes an input of each of its materials."""
        texels_per_metre, (x, y, z) = 96, thing.dimensions * self.metres
        side = 2 ** min(max(round(math.log2(texels_per_metre * math.sqrt(2 * (x * y + y * z + z * x)) + 1)), 7), 10)
        image = bpy.data.images.new(thing.name, side, side)
        # Alone in a scene, it spares Cycles the rest.
        scene, alone, window = self.probe.scene, bpy.data.objects.new("Probe", thing.data), bpy.context.window
        scene.collection.objects.link(alone)
        alone.matrix_world = thing.matrix_world
        for slot, socket in zip(alone.material_slots, sockets, strict=True):
            slot.link = "OBJECT"
            slot.material = emitting(source_of(socket) or socket.node.outputs[0])
            nodes = slot.material.node_tree.nodes
            nodes.active = nodes.new("ShaderNodeTexImage")
            nodes.active.image = image
        was, active = (window.scene, window.view_layer), thing.data.uv_layers.active_index
        window.scene, scene.cycles.samples = scene, 1
        thing.data.uv_layers.active = thing.data.uv_layers[layer]
        window.view_layer.objects.active = alone
        alone.select_set(True)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.reveal()
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.uv.smart_project(island_margin=4 / side, scale_to_bounds=True)
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.ops.object.bake(type="EMIT", margin=4, uv_layer=layer)
        bpy.data.objects.remove(alone)
        (window.scene, window.view_layer), thing.data.uv_layers.active_index = was, active
        return image


def patterns_of(materials: Iterable[Material]) -> list[str]:
    return [name for name in ("Base Color", EMISSION) if any(is_procedural(principled_inputs(m)[name]) for m in materials)]


# Lights and cameras


def fit_cone(angles: Floats, wanted: Floats, weights: Floats) -> tuple[float, float, float]:
    """Returns the inner and outer angle of glTF's cone that is nearest to a falloff, and the gain that keeps its flux."""
    outer = np.minimum(np.linspace(0.4, 1, 61) * angles[-1], math.pi / 2).reshape(-1, 1, 1)
    inner = np.linspace(0, 1, 61).reshape(1, -1, 1) * outer
    cones = np.clip((np.cos(angles) - np.cos(outer)) / np.maximum(np.cos(inner) - np.cos(outer), 0.001), 0, 1) ** 2
    gains = wanted @ weights / np.maximum(cones @ weights, 1e-30)
    i, j = np.unravel_index(np.argmin((cones * gains[..., None] - wanted) ** 2 @ weights), gains.shape)
    return float(inner[i, j, 0]), float(outer[i, 0, 0]), float(gains[i, j])


def angles_past(edge: float) -> Floats:
    return np.linspace(0, min(1.25 * edge, math.pi / 2), 257)[1:]


@functools.cache
def spot_cone(half_angle: float, blend: float) -> tuple[float, float, float]:
    angles, edge = angles_past(half_angle), math.cos(half_angle)
    t = np.clip((np.cos(angles) - edge) / max((1 - edge) * blend, 1e-9), 0, 1)
    return fit_cone(angles, t * t * (3 - 2 * t) * (np.cos(angles) if BEFORE_4 else 1), np.sin(angles))


@functools.cache
def spread_cone(half_angle: float, radius: float) -> tuple[float, float, float]:
    """Keel measures a cone from a lamp's middle, and Cycles a spread from each of its points.

    So this fits the light of a disc on a parallel plane, whose distance is the unit of the radius.
    """
    slope, n = max(math.tan(half_angle), radius / 8, 0.02), np.arange(1024)
    points = radius * np.sqrt((n + 0.5) / len(n)) * np.exp(2.39996j * n)  # Each turns by the golden angle.
    angles = angles_past(math.atan(slope + radius))[:-1]
    tangents = abs(np.tan(angles).reshape(-1, 1) - points)
    open_light = 1 / (1 + tangents**2) ** 2
    share = (open_light * np.maximum(1 - tangents / slope, 0)).sum(axis=1) / open_light.sum(axis=1)
    flux = open_light.mean(axis=1) * 2 * np.tan(angles) / np.cos(angles) ** 2 * angles[0]  # All angles would sum to 1.
    return fit_cone(angles, share / (share @ flux), flux)


def shape_area_lamp(thing: Object, metres: float) -> tuple[Json, tuple[float, float, float] | None]:
    """Returns its extras, and its cone if it has a spread."""
    light, (x, y, z), place = thing.data, thing.matrix_world.to_3x3().col, thing.matrix_world.translation
    width, height = light.size * x.length, (light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size) * y.length
    is_round = light.shape in ("DISK", "ELLIPSE")
    if is_round:  # Keel's disc is a circle, so a long ellipse becomes the rectangle of its area.
        width, height = width * math.sqrt(math.pi) / 2, height * math.sqrt(math.pi) / 2
    radius, extras = math.sqrt(width * height / math.pi), {"shape": "rectangle", "width": width * metres, "height": height * metres}
    if is_round and max(width, height) <= 1.25 * min(width, height):
        extras = {"shape": "disc", "radius": radius * metres}
    if light.spread > math.radians(179):
        return extras, None
    axis, graph = -z.normalized(), bpy.context.evaluated_depsgraph_get()
    met, point, *_ = bpy.context.scene.ray_cast(graph, place + axis * (radius / 2), axis)
    return extras, spread_cone(light.spread / 2, round(radius / max((point - place).length, 1e-6), 2) if met else 0)


@dataclass
class Item:
    """A light or a camera. For each frame, it has a value for each of its paths in glTF, or in a pointer."""

    name: str
    kind: str
    source: Json
    keys: dict[str, list[Any]] = field(default_factory=dict)

    def changes(self, path: str) -> bool:
        return not np.allclose(self.keys[path], self.keys[path][0], rtol=1e-6, atol=1e-7)

    def record(self, values: Json) -> None:
        for path, value in values.items():
            self.keys.setdefault(path, []).append(value)


def pose_of(matrix: Matrix, metres: float) -> Json:
    """Lights and cameras look along their own -Z in glTF too. Their scale, even a mirroring one, is left out."""
    x, _, z = matrix.to_3x3().col
    z = z.normalized() if z.length else Vector((0, 0, 1))
    y = z.cross(x).normalized()
    w, *vector = (Y_UP.to_3x3() @ Matrix((y.cross(z), y, z)).transposed()).to_quaternion().normalized()
    return {"translation": list(Y_UP @ matrix.translation * metres), "rotation": [*vector, w]}


def describe_light(thing: Object, probe: Probe, metres: float) -> tuple[Item, Callable[[], Json]]:
    """Returns a light, and what tells the values that may change with the frame."""
    light, cone = thing.data, None
    if light.type == "SUN":
        if light.angle > math.radians(30):
            warn(f'light "{thing.name}": its Angle is narrowed to 30°')
        source, per_watt, extras = {"type": "directional"}, 1.0, {"angularDiameter": min(max(math.degrees(light.angle), 0.01), 30)}
    elif light.type == "AREA":
        source, per_watt = {"type": "point"}, metres**2 / (4 if BEFORE_4 else math.pi)
        extras, cone = shape_area_lamp(thing, metres)
    else:
        source, per_watt, extras = {"type": "point"}, metres**2 / (4 * math.pi), {"radius": light.shadow_soft_size * metres}
        cone = spot_cone(light.spot_size / 2, light.spot_blend) if light.type == "SPOT" else None
    item = Item(thing.name, "light", source | {"name": thing.name, "extras": {"keel": extras}})
    if cone:
        inner, outer, gain = cone
        item.source |= {"type": "spot", "spot": {"innerConeAngle": min(inner, outer * 0.9999), "outerConeAngle": outer}}
        per_watt *= gain
    if not (light.cycles.cast_shadow if bpy.app.version < (4, 2, 0) else light.use_shadow):
        extras["shadow"] = False
    tint = probe.tint(light) * per_watt

    def values() -> Json:
        if light.energy < 0:
            warn(f'light "{thing.name}": a negative strength counts as none')
        color = np.maximum(tint * light.color * light.energy * 2 ** getattr(light, "exposure", 0), 0)
        if getattr(light, "use_temperature", False):
            color *= light.temperature_color
        hue = color / color.max() if color.max() > 0 else np.minimum(light.color, 1)
        return pose_of(thing.matrix_world, metres) | {"color": hue.round(6), "intensity": float(f"{color.max():.7g}")}

    return item, values


def describe_camera(thing: Object, scene: Scene, metres: float) -> tuple[Item, Callable[[], Json]]:
    camera, render = thing.data, scene.render
    width, height = render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y
    span = {"HORIZONTAL": width, "VERTICAL": height}.get(camera.sensor_fit, max(width, height))  # What the sensor covers.
    sensor_height = (camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width) * height / span
    kind, has_lens = "orthographic" if camera.type == "ORTHO" else "perspective", camera.type == "PERSP" and camera.dof.use_dof
    if camera.type == "PANO":
        warn(f'camera "{thing.name}": a panoramic camera becomes a perspective one')

    def focus() -> float:
        if not (target := camera.dof.focus_object):
            return float(camera.dof.focus_distance * metres)
        offset = target.matrix_world.translation - thing.matrix_world.translation
        return float(abs(offset.dot(thing.matrix_world.col[2].xyz.normalized())) * metres)

    def values() -> Json:
        found = pose_of(thing.matrix_world, metres)
        if kind == "orthographic":
            return found | {"orthographic/ymag": camera.ortho_scale * height / span / 2 * metres}
        found["perspective/yfov"] = 2 * math.atan(sensor_height / 2 / camera.lens)
        return found | ({"extras/keel/focusDistance": focus()} if has_lens else {})

    view = {"znear": camera.clip_start * metres, "zfar": camera.clip_end * metres}
    view |= {"xmag": camera.ortho_scale * width / span / 2 * metres} if kind == "orthographic" else {"aspectRatio": width / height}
    extras: Json = {"shift": [camera.shift_x * span / width, camera.shift_y * span / height]}
    if has_lens:
        # Cycles' aperture is in Blender's units, whatever they are. Keel's sensor is 24 mm high, and moves to focus.
        aperture = camera.lens / 1000 / max(camera.dof.aperture_fstop, 1e-5) * metres
        focal_length = camera.lens / 1000 * 24 / sensor_height
        distance = max(focus(), 2 * focal_length)
        extras["fStop"] = focal_length / aperture * distance / (distance - focal_length)
    return Item(thing.name, "camera", {"name": thing.name, "type": kind, kind: view, "extras": {"keel": extras}}), values


def camera_cuts(scene: Scene) -> list[tuple[int, Object]]:
    """Returns the frames at which markers change the camera, from the first frame on."""
    markers = sorted((m for m in scene.timeline_markers if m.camera and not m.camera.hide_render), key=lambda m: m.frame)
    cuts = {scene.frame_start: scene.camera} | {m.frame: m.camera for m in markers if scene.frame_start < m.frame <= scene.frame_end}
    return [(frame, camera) for frame, camera in cuts.items() if camera and camera.type == "CAMERA"]


def record_items(scene: Scene, objects: list[Object], probe: Probe, metres: float) -> list[Item]:
    """Returns the cameras, with the active one first, and then the lights."""
    cameras = dict.fromkeys([camera for _, camera in camera_cuts(scene)] + [o for o in objects if o.type == "CAMERA"])
    lights = [o for o in objects if o.type == "LIGHT" and not (o.data.type == "AREA" and o.data.cycles.is_portal)]
    described = [describe_camera(o, scene, metres) for o in cameras] + [describe_light(o, probe, metres) for o in lights]
    may_move = bpy.data.actions or any(o.animation_data or o.constraints or o.rigid_body for o in bpy.data.objects)
    for frame in range(scene.frame_start, scene.frame_end + 1) if may_move else [scene.frame_start]:
        scene.frame_set(frame)
        for item, values in described:
            item.record(values())
    scene.frame_set(scene.frame_start)
    return [item for item, _ in described]


# The world


def lift_sun(sky: Node, probe: Probe) -> Item:
    """Turns off a Sky Texture's disc, which is too small for a panorama, and returns a sun of the same light."""
    camera, up, around, size = probe.scene.camera, sky.sun_elevation, sky.sun_rotation, sky.sun_size
    to_sun = Vector((math.cos(up) * math.sin(around), math.cos(up) * math.cos(around), math.sin(up)))
    camera.matrix_world, side = to_sun.to_track_quat("Z", "Y").to_matrix().to_4x4(), 2.2 * math.tan(size / 2)
    pose = pose_of(camera.matrix_world, 1)
    camera.matrix_world = to_sun.to_track_quat("-Z", "Y").to_matrix().to_4x4()
    camera.data.type, camera.data.lens = "PERSP", camera.data.sensor_width / side
    with_disc = probe.mean(64)
    sky.sun_disc = False
    lux = np.maximum(with_disc - probe.mean(64), 0) * side**2
    extras = {"keel": {"angularDiameter": min(max(math.degrees(size), 0.01), 30)}}
    item = Item(sky.name, "light", {"name": sky.name, "type": "directional", "extras": extras})
    item.record(pose | {"color": lux / max(lux.max(), 1e-20), "intensity": float(f"{lux.max():.7g}")})
    return item


def convert_world(scene: Scene, probe: Probe) -> tuple[Floats | Path, list[Item]]:
    """Returns a colour, or a panorama that Cycles has drawn, and the suns of its Sky Textures."""
    world = scene.world
    if not world or not world.use_nodes:
        return np.array(world.color if world else (0, 0, 0)), []
    if simplify(world.node_tree, ("Is Diffuse Ray",)):
        warn(f'world "{world.name}": the camera sees the world that lights the scene, whatever Light Path says')
    if output_socket(world.node_tree, "Volume"):
        warn(f'world "{world.name}": its volume is left out; a stage can have [fog]')
        assign(world.node_tree.get_output_node("CYCLES").inputs["Volume"], 0)
    if (color := plain_emission(world.node_tree)) is not None:
        return color, []

    nodes, camera = upstream(output_socket(world.node_tree, "Surface")), probe.scene.camera
    images = [node.image for node in nodes if node.type in ("TEX_ENVIRONMENT", "TEX_IMAGE") and node.image]
    if missing := next((image for image in images if not image.size[0]), None):
        raise KeelError(f'world "{world.name}": cannot read its image {bpy.path.abspath(missing.filepath) or missing.name}')
    probe.scene.world, world.cycles_visibility.camera, world.cycles.sampling_method = world, True, "NONE"
    probe.scene.frame_current = scene.frame_current
    skies = [node for node in nodes if node.type == "TEX_SKY" and node.sun_disc and node.sky_type not in ("PREETHAM", "HOSEK_WILKIE")]
    suns = [lift_sun(sky, probe) for sky in sorted(skies, key=lambda node: node.name)]
    camera.data.type, camera.matrix_world = "PANO", Y_UP.inverted()  # Keel centres a panorama on Blender's +Y.
    (camera.data.cycles if BEFORE_4 else camera.data).panorama_type = "EQUIRECTANGULAR"
    # With one sample for each of an image's texels, a small sun in it keeps its light.
    texels = max((image.size[0] for image in images), default=0)
    width = min(texels * math.ceil(1024 / texels), 4096) if texels else 1024
    return probe.render(PANORAMA, "HDR", width, width // 2, math.ceil(max(texels / width, 1)) ** 2), suns


# Files


class Model:
    """A .glb, open for changes."""

    def __init__(self, data: bytes) -> None:
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: Json = json.loads(data[20 : 20 + length])
        self.binary = bytearray(data[28 + length :])

    def add(self, path: str, entry: Json) -> int:
        *parents, name = path.split("/")
        entries = functools.reduce(lambda parent, key: parent.setdefault(key, {}), parents, self.json).setdefault(name, [])
        entries.append(entry)
        return len(entries) - 1

    def add_floats(self, values: Any) -> int:
        rows = np.array(values, dtype="<f4").reshape(len(values), -1)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": rows.nbytes})
        self.binary += rows.tobytes()
        shape = ("SCALAR", "VEC2", "VEC3", "VEC4")[rows.shape[1] - 1]
        bounds = {"min": rows.min(axis=0), "max": rows.max(axis=0)}
        return self.add("accessors", {"bufferView": view, "componentType": 5126, "count": len(rows), "type": shape} | bounds)

    def floats(self, accessor: int) -> Floats:
        entry = self.json["accessors"][accessor]
        start = self.json["bufferViews"][entry["bufferView"]].get("byteOffset", 0) + entry.get("byteOffset", 0)
        return np.frombuffer(bytes(self.binary[start : start + 4 * entry["count"]]), "<f4")

    def encode(self) -> bytes:
        owners = [self.json, *self.json.get("materials", [])]
        owners += [channel["target"] for clip in self.json.get("animations", []) for channel in clip["channels"]]
        if used := {*self.json.get("extensionsUsed", []), *(name for owner in owners for name in owner.get("extensions", {}))}:
            self.json["extensionsUsed"] = sorted(used)
        if self.binary:
            self.json["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.json, default=lambda numbers: numbers.tolist(), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        if self.binary:
            chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def export_meshes(scene: Scene, objects: list[Object], path: Path) -> Model:
    """Runs Blender's exporter. Its times are frames over render.fps."""
    chosen = set(objects)
    for thing in bpy.context.view_layer.objects:
        thing.select_set(thing in chosen)
    options = {
        "export_format": "GLB", "use_selection": True, "use_active_scene": True, "export_apply": True,
        "export_current_frame": True, "export_rest_position_armature": False, "export_all_influences": True,
        "export_animations": bool(bpy.data.actions), "export_anim_single_armature": False, "export_nla_strips": False,
        "export_animation_mode": "SCENE", "export_anim_scene_split_object": False,
    }  # fmt: skip
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    fps_base, scene.render.fps_base = scene.render.fps_base, 1
    bpy.ops.export_scene.gltf(filepath=str(path), **{name: value for name, value in options.items() if name in known})
    scene.render.fps_base = fps_base
    return Model(path.read_bytes())


def amend_meshes(model: Model, objects: list[Object], materials: Materials, metres: float) -> None:
    document, amendments = model.json, []
    for material in document.get("materials", []):
        amendments.append(materials.amendments.get(material["name"]) or Amendment(material["name"]))
        amendments[-1].apply(material, metres)
    for primitive in (primitive for mesh in document.get("meshes", []) for primitive in mesh["primitives"]):
        if "material" not in primitive or not amendments[primitive["material"]].has_vertex_colors:
            primitive["attributes"] = {name: i for name, i in primitive["attributes"].items() if not name.startswith("COLOR_")}

    by_name = {thing.name: thing for thing in objects}
    for node in document.get("nodes", []):
        if "mesh" in node and (thing := by_name.get(node.get("name"))):
            # A mesh that Keel's camera does not see gives no light either.
            emits = any(principled_inputs(slot.material)["Emission Strength"].default_value for slot in thing.material_slots)
            if emits and not thing.visible_camera:
                warn(f'object "{thing.name}": the camera sees it, so that it gives light; an area lamp would not show')
            node["extras"] = {"keel": {"shadow": thing.visible_shadow, "layers": 1 if thing.visible_camera or emits else 2}}


def seconds_of(scene: Scene, frames: Any) -> Any:
    return frames * scene.render.fps_base / scene.render.fps


def add_items(model: Model, scene: Scene, items: list[Item], metres: float) -> None:
    """Adds cameras and lights. All that moves goes into one clip, which spans the scene's frames."""
    clip: Json = {"name": scene.name, "channels": [], "samplers": []}
    moved = functools.cache(
        lambda i: model.add_floats(seconds_of(scene, np.maximum(model.floats(i) * scene.render.fps - scene.frame_start, 0)))
    )
    for old in model.json.pop("animations", []):
        clip["channels"] += [channel | {"sampler": channel["sampler"] + len(clip["samplers"])} for channel in old["channels"]]
        clip["samplers"] += [sampler | {"input": moved(sampler["input"])} for sampler in old["samplers"]]

    def animate(target: Json, keys: Any) -> None:
        times = seconds_of(scene, np.linspace(0, scene.frame_end - scene.frame_start, len(keys)))
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": target})
        clip["samplers"].append({"input": model.add_floats(times), "output": model.add_floats(keys)})

    roots = []
    for item in items:
        node: Json = {"name": item.name}
        if item.kind == "camera":
            item.source["extras"]["keel"]["layers"] = 1
            node["camera"] = index = model.add(listing := "cameras", item.source)
        else:
            index = model.add(listing := "extensions/KHR_lights_punctual/lights", item.source)
            node["extensions"] = {"KHR_lights_punctual": {"light": index}}
        roots.append(model.add("nodes", node))
        for path, keys in item.keys.items():
            *parents, name = path.split("/")
            if path in ("translation", "rotation"):
                node[path], target = keys[0], {"node": roots[-1], "path": path}
            else:
                functools.reduce(dict.__getitem__, parents, item.source)[name] = keys[0]
                target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": f"/{listing}/{index}/{path}"}}}
            if item.changes(path):
                animate(target, keys)
    if clip["channels"]:
        roots.append(model.add("nodes", {"name": "Timeline"}))
        animate({"node": roots[-1], "path": "translation"}, np.zeros((2, 3)))
        model.json["animations"] = [clip]

    exported = model.json["scenes"][model.json.get("scene", 0)]
    meshes = exported.get("nodes", [])
    if meshes and metres != 1:
        meshes = [model.add("nodes", {"name": "Unit Scale", "scale": [metres] * 3, "children": meshes})]
    exported["nodes"] = roots + meshes
    model.json["asset"]["generator"] = f"Keel's add-on, in Blender {bpy.app.version_string}"


def toml_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def base_stage(scene: Scene, environment: Floats | Path, has_sequence: bool) -> str:
    view, render = scene.view_settings, scene.render
    if view.look != "None" or view.gamma != 1 or view.use_curve_mapping:
        warn("the view's Look, Gamma and Curves are left out; the studio has a grade")
    exposure = view.exposure + math.log2(max(scene.cycles.film_exposure, 1e-9))
    lines = [
        f"# Blender replaces this file at each export. Changes of your own belong in {STAGE}.",
        f"\n[[model]]\nfile = {toml_text(MODEL)}\nname = {toml_text(scene.name)}",
        "\n[environment]",
        # A scene that has neither a lamp nor any light around it would be given daylight.
        f"panorama = {toml_text(PANORAMA)}" if isinstance(environment, Path) else f"color = {toml_numbers(np.maximum(environment, 1e-9))}",
        "\n[settings]",
        f"exposure = {min(max(exposure, -32), 32):.6g}",
        f"tonemap = {toml_text('agx' if view.view_transform.startswith(('AgX', 'Filmic')) else 'pbr-neutral')}",
        f"motion-blur = {min(render.motion_blur_shutter, 1) if render.use_motion_blur else 0:.6g}",
        "bloom = false\nlens-flare = 0",
    ]
    cuts = camera_cuts(scene) if has_sequence else []
    for (start, camera), end in zip(cuts, [frame for frame, _ in cuts[1:]] + [scene.frame_end + 1], strict=False):
        lines.append(f"\n[[sequence.shot]]\ncamera = {toml_text(camera.name)}\nseconds = {seconds_of(scene, end - start):.9g}")
    return "\n".join(lines) + "\n"


def toml_numbers(numbers: Floats) -> str:
    return "[" + ", ".join(f"{number:.6g}" for number in numbers) + "]"


def write_atomically(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        temporary.write_bytes(data)
        temporary.replace(path)
    except OSError as error:
        raise KeelError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise KeelError(f"cannot write in the folder {folder}: {error.strerror}") from error


def export(folder: Path, scratch: Path) -> None:
    """Exports the current scene, and leaves it unfit for any other use. No file is replaced until all are ready."""
    make_folder(folder)
    scene = bpy.context.scene
    metres = scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if bpy.data.libraries:
        bpy.ops.object.make_local(type="ALL")
    show_as_rendered(scene)
    scene.frame_set(scene.frame_start)
    objects, probe = realize_instances(scene), Probe(scratch)
    items = record_items(scene, objects, probe, metres)
    objects = [thing for thing in objects if thing.type not in ("LIGHT", "CAMERA")]
    materials = Materials(with_instanced(objects), probe, metres)
    environment, suns = convert_world(scene, probe)
    model = export_meshes(scene, objects, scratch / MODEL)
    amend_meshes(model, objects, materials, metres)
    add_items(model, scene, items + suns, metres)
    cuts = camera_cuts(scene)
    files = {PANORAMA: environment.read_bytes()} if isinstance(environment, Path) else {}
    files[MODEL] = model.encode()
    files[BASE_STAGE] = base_stage(scene, environment, len(cuts) > 1 or bool(cuts) and any(map(items[0].changes, items[0].keys))).encode()
    if not (folder / STAGE).exists():
        files[STAGE] = f"base = {toml_text(BASE_STAGE)}\n".encode()
    for name, data in files.items():
        write_atomically(folder / name, data)


def export_from_command_line(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="blender FILE --background --python keel.py --", description="Exports a scene for Keel.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scene", help="the name of the scene, if not the active one")
    parser.add_argument("--view-layer", help="the name of the view layer, if not the active one")
    parser.add_argument("--pixels", type=Path, help=argparse.SUPPRESS)
    options, window = parser.parse_args(arguments), bpy.context.window
    try:
        if options.scene:
            window.scene = named(bpy.data.scenes, options.scene, "scene")
        if options.view_layer:
            window.view_layer = named(window.scene.view_layers, options.view_layer, "view layer")
        if options.pixels:
            restore_unsaved_images(options.pixels)
        with tempfile.TemporaryDirectory(dir=options.pixels and options.pixels.parent) as scratch:
            export(options.folder.absolute(), Path(scratch))
    except Exception as error:
        if not isinstance(error, KeelError):
            traceback.print_exc()
        # An operator's error holds a whole traceback, whose last unindented line but one is the cause.
        lines = [line for line in str(error).splitlines() if line and not line.startswith((" ", "Location:"))]
        print(
            ERROR
            + (str(error).replace("\n", " ") if isinstance(error, KeelError) else f"the export failed: {(lines or [repr(error)])[-1]}")
        )
        sys.exit(1)


def named(collection: Any, name: str, kind: str) -> Any:
    if name not in collection:
        raise KeelError(f'there is no {kind} "{name}"')
    return collection[name]


def save_unsaved_images(path: Path) -> None:
    """No .blend holds pixels that were painted or set by a script, until they are packed."""
    images = [image for image in bpy.data.images if image.is_dirty and image.type in ("IMAGE", "UV_TEST") and not image.library]
    np.savez(path, *(pixels_of(image).reshape(*image.size, -1) for image in images), names=[image.name for image in images])


def restore_unsaved_images(path: Path) -> None:
    with np.load(path) as saved:
        for i, name in enumerate(saved["names"]):
            if image := bpy.data.images.get(str(name)):
                pixels = saved[f"arr_{i}"]
                if tuple(image.size) != pixels.shape[:2]:
                    image.scale(*pixels.shape[:2])
                image.pixels.foreach_set(pixels.ravel())
                if image.source == "FILE":
                    image.pack()  # Cycles would read the file.


# In the artist's Blender


def start(command: list[Any], log: Path) -> subprocess.Popen[bytes]:
    """Its output goes to a file that only this user can read. A pipe would fill, or break when Blender quits."""
    with open(log, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as output:
        try:
            return subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT, start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )  # fmt: skip
        except OSError as error:
            raise KeelError(f"cannot run {command[0]}: {error.strerror}") from error


def read_lines(log: Path) -> list[str]:
    return log.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True) if log.exists() else []


class Studio:
    """The studio of one stage. It outlives Blender, which finds it again by its log."""

    def __init__(self, stage: Path) -> None:
        self.stage, self.address = stage, ""
        self.process: subprocess.Popen[bytes] | None = None
        folder = Path(bpy.utils.user_resource("CONFIG", path="keel", create=True) or tempfile.gettempdir())
        self.log = folder / f"studio-{hashlib.sha256(os.fsencode(stage)).hexdigest()[:16]}.log"

    def read_address(self) -> str:
        return next((line.strip() for line in read_lines(self.log) if line.startswith("http://") and line.endswith("\n")), "")

    def is_open(self) -> bool:
        if self.process:
            return self.process.poll() is None
        address = urllib.parse.urlsplit(self.read_address())
        if address.hostname != "127.0.0.1":
            return False
        with (
            contextlib.suppress(OSError, http.client.HTTPException),
            contextlib.closing(http.client.HTTPConnection(address.netloc, timeout=5)) as connection,
        ):
            connection.request("GET", address.path)  # The page itself never waits for the renderer.
            return connection.getresponse().status == http.client.OK
        return False

    def open(self, demo: str) -> Iterator[None]:
        if not self.is_open():
            self.process = start([demo, "studio", *["--no-browser"] * bpy.app.background, self.stage], self.log)
            self.log.with_suffix(".pid").write_text(str(self.process.pid))
        while True:
            has_ended = self.process is not None and self.process.poll() is not None
            if address := self.read_address():
                self.address = address
                return
            if has_ended:
                raise KeelError(f"the studio did not start: {(read_lines(self.log) or [f'{demo} ended without a word'])[-1].strip()}")
            yield

    def close(self) -> None:
        if self.is_open():  # So the number is still its own.
            os.kill(int(self.log.with_suffix(".pid").read_text()), signal.SIGTERM)
        if self.process:
            self.process.wait()
        self.address = ""


@functools.cache
def studio_of(blend: str) -> Studio:
    return Studio(Path(blend).with_suffix(".keel") / STAGE)


def find_demo(context: Context) -> str:
    addon = context.preferences.addons.get(__name__)
    chosen = bpy.path.abspath(addon.preferences.demo) if addon and addon.preferences.demo else os.environ.get("KEEL_DEMO")
    here = Path(__file__).resolve().parent
    for path in [chosen] if chosen else [here / "demo", here.parent.parent / "demo"]:  # As in Keel's zip, and in its source.
        for name in path, f"{path}.exe":
            if found := shutil.which(str(name)):
                return found
    problem = f"{chosen} is not a program" if chosen else "Keel's demo program was not found"
    raise KeelError(f"{problem}; choose it under Preferences > Add-ons > Keel")


def export_copy(context: Context, folder: Path) -> Generator[None, None, list[str]]:
    """Has another Blender export the scene as it stands in memory, and returns its warnings."""
    make_folder(folder)
    with tempfile.TemporaryDirectory(prefix="keel-") as scratch:
        blend, pixels, log = (Path(scratch, name) for name in ("copy.blend", "pixels.npz", "export.log"))
        for thing in context.view_layer.objects:
            if thing.mode == "EDIT":
                thing.update_from_editmode()
        bpy.data.libraries.write(str(blend), {context.scene}, path_remap="ABSOLUTE")  # Unlike Save Copy, it runs no handlers.
        save_unsaved_images(pixels)
        trusted = context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
        command = [bpy.app.binary_path, "--background", "--factory-startup", "--enable-autoexec" if trusted else "--disable-autoexec"]
        command += [blend, "--python-exit-code", "1", "--python", Path(__file__).absolute(), "--", folder, f"--pixels={pixels}"]
        process = start([*command, f"--scene={context.scene.name}", f"--view-layer={context.view_layer.name}"], log)
        try:
            while process.poll() is None:
                yield
        finally:
            process.kill()
            process.wait()
        lines = read_lines(log)
    errors, warnings = ([line[len(mark) :].strip() for line in lines if line.startswith(mark)] for mark in (ERROR, WARNING))
    if process.returncode:
        print("".join(lines[-40:]))
        raise KeelError(errors[-1] if errors else f"the Blender that exports ended with status {process.returncode}; see the console")
    return warnings


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __name__

    demo: bpy.props.StringProperty(name="Demo Program", subtype="FILE_PATH", description="Keel's demo, or demo.exe")  # type: ignore[valid-type]

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "demo")


class OpenStudio(bpy.types.Operator):
    """Export the scene to a folder beside the .blend, and open or refresh Keel's studio"""

    bl_idname, bl_label = "keel.open_studio", "Show in Keel"
    POLL_SECONDS = 0.05
    running: Generator[None, None, None] | None = None

    def run(self, context: Context) -> Generator[None, None, None]:
        """It yields while another program works."""
        if not bpy.data.filepath:
            raise KeelError("save the .blend first, since the export goes into a folder beside it")
        demo, studio = find_demo(context), studio_of(bpy.data.filepath)
        for warning in (yield from export_copy(context, studio.stage.parent)):
            self.report({"WARNING"}, warning)
        yield from studio.open(demo)
        self.report({"INFO"}, f"Keel's studio is at {studio.address}")

    def step(self) -> set[str]:
        try:
            next(self.steps)
        except StopIteration:
            return {"FINISHED"}
        except (KeelError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"PASS_THROUGH"}

    def execute(self, context: Context) -> set[str]:
        self.steps = self.run(context)
        while (status := self.step()) == {"PASS_THROUGH"}:
            time.sleep(self.POLL_SECONDS)
        return status

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        if OpenStudio.running:  # The newer export takes its place.
            OpenStudio.running.close()
        self.steps = OpenStudio.running = self.run(context)
        if (status := self.step()) != {"PASS_THROUGH"}:
            return status
        self.timer = context.window_manager.event_timer_add(self.POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.workspace.status_text_set("Exporting for Keel")
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: bpy.types.Event) -> set[str]:
        status = self.step() if event.type == "TIMER" else {"PASS_THROUGH"}
        if status != {"PASS_THROUGH"}:
            self.cancel(context)
        return status

    def cancel(self, context: Context) -> None:
        self.steps.close()
        context.window_manager.event_timer_remove(self.timer)
        if context.window:
            context.workspace.status_text_set(None)
            for area in context.window.screen.areas:
                area.tag_redraw()


class CloseStudio(bpy.types.Operator):
    """Stop this scene's studio. What you have not saved there is lost"""

    bl_idname, bl_label = "keel.close_studio", "Close the Studio"

    def execute(self, _context: Context) -> set[str]:
        if bpy.data.filepath:
            studio_of(bpy.data.filepath).close()
        return {"FINISHED"}

    def invoke(self, context: Context, event: bpy.types.Event) -> Any:
        return context.window_manager.invoke_confirm(self, event)


class Sidebar(bpy.types.Panel):
    bl_idname, bl_label, bl_category = "KEEL_PT_sidebar", "Keel", "Keel"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, _context: Context) -> None:
        self.layout.operator(OpenStudio.bl_idname, icon="SHADING_RENDERED")
        if bpy.data.filepath and (address := studio_of(bpy.data.filepath).address):
            self.layout.operator("wm.url_open", text="Open Its Page Again", icon="URL").url = address
            self.layout.operator(CloseStudio.bl_idname, icon="X")


def draw_menu(menu: bpy.types.Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator(OpenStudio.bl_idname, icon="SHADING_RENDERED")


CLASSES = (Preferences, OpenStudio, CloseStudio, Sidebar)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.TOPBAR_MT_render.append(draw_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_render.remove(draw_menu)
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)


if __name__ == "__main__":
    if bpy.app.background and "--" in sys.argv:
        export_from_command_line(sys.argv[sys.argv.index("--") + 1 :])
    else:
        register()

"""Checks the recipe of docs/blender.md: draws one scene with Cycles and with Keel, and compares.

    blender --background --factory-startup --python-exit-code 1 \
        --python tools/blender/compare.py -- DEMO FOLDER

DEMO is Keel's demo program. The models and pictures are left in FOLDER.
"""

import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

Pixels = NDArray[np.float32]

WIDTH, HEIGHT = 192, 128
BLOCK = 8  # Pixels are compared in means of this many squared, which hides Cycles' noise.
TOLERANCE = 0.10
# Blender's panorama is centred on its +X. Keel's is on glTF's -Z, which is Blender's +Y.
PANORAMA_TURN = -90


@dataclass(frozen=True)
class Case:
    """What shines in one comparison, and how it is exported."""

    name: str
    sources: tuple[str, ...] = ()
    lighting_mode: str = "COMPAT"  # "Unitless" in the dialog; "SPEC" is "Standard".
    light_strength: float = 1
    panorama_strength: float = 0
    mapping_degrees: float = 0


EVERYTHING = ("Lamp", "Sun", "Emissive")
CASES = (
    Case("lamp", ("Lamp",)),
    Case("spot", ("Spot",)),
    Case("sun", ("Sun",)),
    Case("emissive", ("Emissive",)),
    Case("together", EVERYTHING),
    Case("standard", EVERYTHING, lighting_mode="SPEC", light_strength=1 / 683),
    Case("panorama", panorama_strength=1),
    Case("turned", panorama_strength=2, mapping_degrees=50),
)


def place(name: str, data: bpy.types.ID, at: tuple[float, float, float]) -> None:
    """Adds a light or a camera that looks at the origin."""
    thing = bpy.data.objects.new(name, data)
    thing.location = at
    thing.rotation_euler = Vector(at).to_track_quat("Z", "Y").to_euler()
    bpy.context.collection.objects.link(thing)


def paint(thing: bpy.types.Object, color: tuple[float, float, float], glow: float = 0) -> None:
    material = bpy.data.materials.new(thing.name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs.get("Emission Color", inputs.get("Emission")).default_value = (1, 0.5, 0.25, 1)
    inputs["Emission Strength"].default_value = glow
    thing.data.materials.append(material)


def build(case: Case, panorama: Path) -> None:
    """Makes a floor and a ball, in the light of the case's sources."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=5)
    paint(bpy.context.object, (0.5, 0.5, 0.5))
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.6, location=(-0.8, 0, 0.6))
    bpy.ops.object.shade_smooth()
    paint(bpy.context.object, (0.2, 0.4, 0.7))
    if "Emissive" in case.sources:
        bpy.ops.mesh.primitive_plane_add(size=1.6, location=(1.3, 1, 0.02))
        paint(bpy.context.object, (0, 0, 0), glow=4)
        # Keel's emissives light nothing but themselves.
        bpy.context.object.visible_diffuse = bpy.context.object.visible_glossy = False
    for name, kind, watts, at in (
        ("Lamp", "POINT", 100, (1, -1.5, 2)),
        ("Spot", "SPOT", 200, (-1, -2, 4)),
        ("Sun", "SUN", 2, (-1, -1, 2)),
    ):
        if name in case.sources:
            light = bpy.data.lights.new(name, kind)
            light.energy, light.color, light.shadow_soft_size = watts, (1, 0.9, 0.8), 0.01
            if kind == "SPOT":
                light.spot_blend = 0  # glTF fades a cone's edge along another curve.
            place(name, light, at)
    camera = bpy.data.cameras.new("Camera")
    camera.lens = 35
    place("Camera", camera, (0.5, -5, 4))
    bpy.context.scene.camera = bpy.data.objects["Camera"]
    if case.panorama_strength:
        surround(case, panorama)


def surround(case: Case, panorama: Path) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    world.use_nodes = True
    nodes, link = world.node_tree.nodes, world.node_tree.links.new
    coordinates, mapping, texture = (
        nodes.new("ShaderNode" + kind) for kind in ("TexCoord", "Mapping", "TexEnvironment")
    )
    mapping.inputs["Rotation"].default_value.z = math.radians(case.mapping_degrees)
    texture.image = bpy.data.images.load(str(panorama))
    nodes["Background"].inputs["Strength"].default_value = case.panorama_strength
    link(coordinates.outputs["Generated"], mapping.inputs["Vector"])
    link(mapping.outputs["Vector"], texture.inputs["Vector"])
    link(texture.outputs["Color"], nodes["Background"].inputs["Color"])
    # Only the backdrop is compared: Keel traces no shadows from a panorama.
    for thing in list(bpy.data.objects):
        if thing.type == "MESH":
            bpy.data.objects.remove(thing)


def write_panorama(path: Path) -> None:
    """Writes a panorama whose hue goes round the horizon, so that no turn or mirror matches it."""
    v, u = np.mgrid[0.5:256, 0.5:512] / np.array([256, 512]).reshape(2, 1, 1)
    channels = [(1.2 + np.cos(2 * np.pi * (u - i / 3))) * (0.2 + v) for i in range(3)]
    image = bpy.data.images.new("Panorama", 512, 256, float_buffer=True)
    image.pixels = np.dstack([*channels, np.ones_like(u)]).ravel()
    settings = bpy.context.scene.render.image_settings
    settings.file_format, settings.exr_codec, settings.color_depth = "OPEN_EXR", "PIZ", "16"
    image.save_render(str(path))


def draw_with_cycles(path: Path) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 32, 0, False
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


def draw_with_keel(case: Case, demo: Path, panorama: Path, path: Path) -> None:
    model = path.with_name(case.name + ".glb")
    # The option's name gained a prefix after Blender 3.4.
    options = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    mode = next(name for name in options if name.endswith("convert_lighting_mode"))
    bpy.ops.export_scene.gltf(
        filepath=str(model), export_lights=True, export_cameras=True, **{mode: case.lighting_mode}
    )
    command = [str(demo), "render", str(model), "--out", str(path), "--size", f"{WIDTH}x{HEIGHT}"]
    command += ["--preset", "neutral", "--set", "gi=off", "--env", str(panorama) if case.panorama_strength else "0,0,0"]
    command += ["--set", f"light-strength={case.light_strength}"]
    command += ["--set", f"environment-strength={case.panorama_strength}"]
    command += ["--set", f"environment-rotation={PANORAMA_TURN - case.mapping_degrees}"]
    subprocess.run(command, check=True)


def read_blocks(path: Path) -> Pixels:
    pixels = np.array(bpy.data.images.load(str(path)).pixels, dtype=np.float32)
    return pixels.reshape(HEIGHT // BLOCK, BLOCK, WIDTH // BLOCK, BLOCK, 4).mean(axis=(1, 3))[..., :3]


def differences(keel: Pixels, cycles: Pixels) -> tuple[float, float, float]:
    """Returns Keel's error in the whole picture's light, and in the median and worst lit block."""
    brightness = cycles.sum(axis=2)
    lit = brightness > 0.25 * np.median(brightness[brightness > 0])
    errors = np.abs(keel - cycles).sum(axis=2)[lit] / brightness[lit]
    return float(keel.sum() / cycles.sum() - 1), float(np.median(errors)), float(errors.max())


def main(demo: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    panorama = folder / "panorama.exr"
    write_panorama(panorama)
    results: dict[str, tuple[float, float, float]] = {}
    for case in CASES:
        cycles, keel = (folder / f"{case.name}-{renderer}.exr" for renderer in ("cycles", "keel"))
        build(case, panorama)
        draw_with_cycles(cycles)
        draw_with_keel(case, demo, panorama, keel)
        results[case.name] = differences(read_blocks(keel), read_blocks(cycles))

    print(f"\nKeel against Cycles of Blender {bpy.app.version_string}")
    print(f"{'':10}{'total':>8}{'median':>8}{'worst':>8}")
    for name, (total, median, worst) in results.items():
        print(f"{name:10}{total:+8.1%}{median:8.1%}{worst:8.1%}")
    if failed := [name for name, (total, median, _) in results.items() if not max(abs(total), median) <= TOLERANCE]:
        sys.exit(f"off by more than {TOLERANCE:.0%}: {', '.join(failed)}")


if __name__ == "__main__":
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if len(arguments) != 2:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in arguments))

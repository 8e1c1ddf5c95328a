"""Checks baked lighting: draws a Cornell box with Cycles, bakes and draws it with Keel, and compares.

    blender --background --factory-startup --python-exit-code 1 \
        --python tools/blender/cornell.py -- COOK DEMO FOLDER

COOK and DEMO are Keel's programs. The models and pictures are left in FOLDER.
"""

import math
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.float32]
Vector = tuple[float, float, float]

SIZE = 72  # Keel has one sample in a pixel, so it draws four times as many each way.
BLOCKS = 12  # Pictures are compared in the means of this many squared, which hides Cycles' noise.
TOLERANCE = 0.05
WHITE, RED, GREEN = (0.73, 0.73, 0.73), (0.65, 0.05, 0.05), (0.12, 0.45, 0.15)
CASES = ("panel", "lamp")  # All of the panel's light is baked, and only the lamp's bounce.


def paint(color: Vector, glow: float = 0) -> None:
    material = bpy.data.materials.new("Paint")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value = 1
    inputs.get("Specular IOR Level", inputs.get("Specular")).default_value = 0
    inputs.get("Emission Color", inputs.get("Emission")).default_value = (1, 0.85, 0.6, 1)
    inputs["Emission Strength"].default_value = glow
    material["color"], material["glow"] = color, glow
    bpy.context.object.data.materials.append(material)


def plane(size: float, at: Vector, degrees: Vector, color: Vector, glow: float = 0) -> None:
    bpy.ops.mesh.primitive_plane_add(size=size, location=at, rotation=[math.radians(d) for d in degrees])
    paint(color, glow)


def block(height: float, x: float, y: float, degrees: float) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(x, y, height / 2), rotation=(0, 0, math.radians(degrees)), scale=(0.6, 0.6, height))
    paint(WHITE)


def build(case: str) -> None:
    """Makes a box of 2 m that is open toward the camera."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    plane(2, (0, 0, 0), (0, 0, 0), WHITE)
    plane(2, (0, 0, 2), (180, 0, 0), WHITE)
    plane(2, (0, 1, 1), (90, 0, 0), WHITE)
    plane(2, (-1, 0, 1), (0, 90, 0), RED)
    plane(2, (1, 0, 1), (0, -90, 0), GREEN)
    block(1.2, -0.33, 0.3, 18)
    block(0.6, 0.35, -0.35, -17)
    if case == "panel":
        plane(0.5, (0, 0, 1.995), (180, 0, 0), (0, 0, 0), glow=15)
    else:
        bpy.ops.object.light_add(type="POINT", location=(0.2, -0.3, 1.5))
        bpy.context.object.data.energy, bpy.context.object.data.shadow_soft_size = 20, 0.001
    bpy.ops.object.camera_add(location=(0, -3.8, 1), rotation=(math.pi / 2, 0, 0))
    bpy.context.object.data.lens = 51
    scene = bpy.context.scene
    scene.camera, scene.render.resolution_x, scene.render.resolution_y = bpy.context.object, SIZE, SIZE


def draw_with_keel(cook: Path, demo: Path, model: Path, path: Path) -> None:
    bpy.ops.export_scene.gltf(filepath=str(model), export_lights=True, export_cameras=True)
    stage = model.with_suffix(".toml")
    stage.write_text(f'[[model]]\nfile = "{model.name}"\n\n[lighting]\nfile = "lighting/{model.stem}.lighting"\n')
    subprocess.run([cook, "lighting", stage, "--out", stage.parent, "--samples", "1024"], check=True)
    command: list[Path | str] = [
        demo,
        "render",
        stage,
        "--out",
        path,
        "--out",
        path.with_suffix(".png"),
        "--size",
        f"{4 * SIZE}x{4 * SIZE}",
    ]
    command += ["--preset", "neutral", "--set", "gi=off", "--env", "0,0,0", "--frames", "1"]
    for setting in ("taa", "ssao", "ssr"):
        command += ["--set", f"{setting}=off"]
    subprocess.run(command, check=True)


def draw_with_cycles(path: Path) -> None:
    for material in bpy.data.materials:  # The principled material is not quite Lambertian.
        nodes = material.node_tree.nodes
        if not material["glow"]:
            matte = nodes.new("ShaderNodeBsdfDiffuse")
            matte.inputs["Color"].default_value = (*material["color"], 1)
            material.node_tree.links.new(matte.outputs[0], nodes["Material Output"].inputs["Surface"])
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling = 512, False, False
    cycles.max_bounces, cycles.diffuse_bounces, cycles.sample_clamp_indirect = 64, 64, 0
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


def read_blocks(path: Path) -> Pixels:
    pixels = np.array(bpy.data.images.load(str(path)).pixels, dtype=np.float32)
    side = math.isqrt(pixels.size // 4) // BLOCKS
    return np.array(pixels.reshape(BLOCKS, side, BLOCKS, side, 4).mean(axis=(1, 3))[..., :3])


def differences(keel: Pixels, cycles: Pixels) -> tuple[float, ...]:
    """Returns Keel's error in all the light, and in the mean, the 95th percentile and the worst of the blocks."""
    brightness = cycles.sum(axis=2)
    lit = brightness < 8 * np.median(brightness)  # The panel itself would hide any error.
    errors = np.abs(keel - cycles).sum(axis=2)[lit] / brightness[lit]
    total = keel[lit].sum() / cycles[lit].sum() - 1
    return tuple(float(x) for x in (total, errors.mean(), np.percentile(errors, 95), errors.max()))


def main(cook: Path, demo: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    results: dict[str, tuple[float, ...]] = {}
    for case in CASES:
        cycles, keel = (folder / f"{case}-{renderer}.exr" for renderer in ("cycles", "keel"))
        build(case)
        draw_with_keel(cook, demo, folder / f"{case}.glb", keel)
        draw_with_cycles(cycles)
        results[case] = differences(read_blocks(keel), read_blocks(cycles))

    print(f"\nKeel's baked lighting against Cycles of Blender {bpy.app.version_string}")
    print(f"{'':8}{'total':>8}{'mean':>8}{'95%':>8}{'worst':>8}")
    for name, (total, *blocks) in results.items():
        print(f"{name:8}{total:+8.1%}" + "".join(f"{error:8.1%}" for error in blocks))
    if failed := [name for name, (total, mean, most, _) in results.items() if not max(abs(total), mean, most) <= TOLERANCE]:
        sys.exit(f"off by more than {TOLERANCE:.0%}: {', '.join(failed)}")


if __name__ == "__main__":
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if len(arguments) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in arguments))

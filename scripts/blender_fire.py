#!/usr/bin/env python3
"""Times Blender's gas solver (Mantaflow) on the box and the burning ball of a Plume scene. scripts/bench runs it:

    blender --background --python blender_fire.py -- SCENE STEPS FOLDER

Blender keeps its default fire, and may shrink its domain to fit the gas. The time goes to FOLDER/seconds.txt.
"""
import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

bpy: Any = importlib.import_module("bpy")  # it exists only inside Blender, where mypy does not look


def z_up(vector: list[float]) -> list[float]:
    return [vector[0], vector[2], vector[1]]


def add_fluid(fluid_type: str) -> Any:
    modifier = bpy.context.object.modifiers.new("fluid", "FLUID")
    modifier.fluid_type = fluid_type
    return modifier


def add_source(source: dict[str, Any]) -> None:
    bpy.ops.mesh.primitive_ico_sphere_add(radius=source["radius"], location=z_up(source["position"]))
    flow = add_fluid("FLOW").flow_settings
    flow.flow_type = "FIRE"
    flow.flow_behavior = "INFLOW"
    flow.volume_density = 1


def add_domain(air: dict[str, Any], steps: int, cache: Path) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1, location=z_up(air["center"]))
    bpy.context.object.scale = z_up(air["size"])
    bpy.ops.object.transform_apply(location=False)
    domain = add_fluid("DOMAIN").domain_settings
    domain.resolution_max = round(max(air["size"]) / air["cell"])
    domain.use_adaptive_domain = True
    domain.use_adaptive_timesteps = False
    domain.timesteps_max = 1
    domain.cache_directory = str(cache)
    domain.cache_frame_end = steps
    return bpy.context.object


def main() -> None:
    scene_file, step_count, folder = sys.argv[sys.argv.index("--") + 1:]
    settings = json.loads(Path(scene_file).read_text())
    air = settings["forces"][0]
    steps = int(step_count)

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = settings["steps_per_second"]
    bpy.context.scene.frame_end = steps
    add_source(air["sources"][0])
    box = add_domain(air, steps, Path(folder, "cache"))

    start = time.perf_counter()
    for step in range(steps):
        bpy.context.scene.frame_set(step + 1)
    seconds = time.perf_counter() - start

    gas = box.evaluated_get(bpy.context.evaluated_depsgraph_get()).modifiers["fluid"].domain_settings
    if not any(gas.flame_grid[:]):
        raise RuntimeError("nothing burned, so the time would mean nothing")
    Path(folder, "seconds.txt").write_text(str(seconds))


main()

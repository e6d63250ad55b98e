"""Imports and exports each .glb under a folder with Blender's defaults. Some names ask for an edit in between."""

import pathlib
import sys

import bpy
import numpy

# Blender 3.4's importer needs this name, which NumPy 1.24 lacks.
numpy.bool = bool


def paint():
    for image in bpy.data.images:
        image.pixels[0:4] = (1, 0, 1, 1)


def lift():
    for mesh in bpy.data.meshes:
        for vertex in mesh.vertices:
            vertex.co.z += 10


def stretch():
    bpy.context.view_layer.objects.active = next(it for it in bpy.data.objects if it.type == "ARMATURE")
    bpy.ops.object.mode_set(mode="EDIT")
    last = bpy.context.object.data.edit_bones[-1]
    last.head.z += 10
    last.tail.z += 10
    bpy.ops.object.mode_set(mode="OBJECT")


EDITS = {"painted": paint, "lifted": lift, "stretched": stretch}

for path in sorted(pathlib.Path(sys.argv[-1]).rglob("*.glb")):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    if path.stem in EDITS:
        EDITS[path.stem]()
    bpy.ops.export_scene.gltf(filepath=str(path))

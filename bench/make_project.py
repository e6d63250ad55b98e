#!/usr/bin/env python3
"""Generate a synthetic 2D game content project for benchmarking content builders.

    make_project.py OUTDIR [--scale N]

At scale 1: 300 sprites (64..512 px), 10 backgrounds and atlases (2048 px), 60 WAV files,
100 XML data files and a Content.mgcb that builds them. N may be fractional. The same
arguments always give the same pixels, samples and text. Needs numpy only.
"""
import argparse
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

Array = NDArray[Any]

WORDS = ("amber bridge cave dagger ember ferry grove harbour iron jade keep lantern marsh north "
         "orchard potion quarry river shield tower umber valley willow épée größe 森 замок").split()


def png_bytes(pixels: Array) -> bytes:
    """Encode an RGB or RGBA uint8 array, with the Paeth filter as paint programs mostly do."""
    height, width, channels = pixels.shape
    padded = np.pad(pixels.astype(np.int16), ((1, 0), (1, 0), (0, 0)))
    left, up, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    d_left, d_up, d_corner = abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)
    guess = np.where((d_left <= d_up) & (d_left <= d_corner), left, np.where(d_up <= d_corner, up, corner))
    rows = (pixels - guess).astype(np.uint8).reshape(height, -1)
    data = np.hstack([np.full((height, 1), 4, np.uint8), rows]).tobytes()

    def chunk(tag: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))

    header = struct.pack(">IIBBBBB", width, height, 8, 6 if channels == 4 else 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data, 6)) + chunk(b"IEND", b"")


def grain(rng: RandomState, width: int, height: int, cell: int, amount: int) -> Array:
    """Blocky noise that stands in for painted detail."""
    noise = rng.randint(-amount, amount + 1, (height // cell + 1, width // cell + 1, 1))
    return noise.repeat(cell, 0).repeat(cell, 1)[:height, :width]


def sprite(rng: RandomState, width: int, height: int) -> Array:
    """Shaded, outlined blobs with soft edges on a transparent ground."""
    y, x = np.mgrid[0:height, 0:width].astype(np.float32)
    image = np.zeros((height, width, 4), np.float32)
    for _ in range(rng.randint(4, 10)):
        cx, cy = rng.uniform(0.3, 0.7, 2) * (width, height)
        rx, ry = rng.uniform(0.1, 0.3, 2) * (width, height)
        distance = np.sqrt(((x - cx) / rx) ** 2 + ((y - cy) / ry) ** 2)
        cover = np.clip((1 - distance) * min(rx, ry) / 1.5, 0, 1)[..., None]
        shade = np.where(distance > 0.9, 0.3, 1 - 0.45 * distance)[..., None]
        image[..., :3] = np.where(cover > 0, rng.randint(60, 256, 3) * shade, image[..., :3])
        image[..., 3:] = np.maximum(image[..., 3:], cover * 255)
    image[..., :3] += grain(rng, width, height, 2, 6) * (image[..., 3:] > 0)
    return image.clip(0, 255).astype(np.uint8)


def atlas(rng: RandomState, size: int) -> Array:
    tile = size // 8
    return np.vstack([np.hstack([sprite(rng, tile, tile) for _ in range(8)]) for _ in range(8)])


def background(rng: RandomState, size: int) -> Array:
    """A sky gradient behind layers of hills; opaque RGB."""
    y, x = np.mgrid[0:size, 0:size].astype(np.float32) / size
    image = rng.randint(120, 256, 3) * (1 - 0.5 * y)[..., None]
    for layer in range(4):
        ridge = 0.4 + 0.13 * layer + 0.05 * np.sin(x[0] * rng.uniform(4, 14) + rng.uniform(0, 6))
        ground = rng.randint(30, 160, 3) + grain(rng, size, size, 4, 10) + grain(rng, size, size, 1, 1)
        image = np.where((y > ridge)[..., None], ground, image)
    return image.clip(0, 255).astype(np.uint8)


def wav_bytes(rng: RandomState, seconds: float, rate: int, channels: int) -> bytes:
    t = np.arange(int(seconds * rate)) / rate
    tone = np.sin(2 * np.pi * t * (rng.uniform(110, 880) + t * rng.uniform(-40, 200)))
    envelope = np.exp(-3 * t / seconds)
    signal = np.stack([(0.6 * tone + rng.uniform(-0.1, 0.1, t.size)) * envelope for _ in range(channels)], 1)
    data = (signal * 32767).astype("<i2").tobytes()
    fmt = struct.pack("<HHIIHH", 1, channels, rate, rate * channels * 2, channels * 2, 16)
    body = b"WAVEfmt " + struct.pack("<I", 16) + fmt + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def xml_bytes(rng: RandomState, index: int) -> bytes:
    def sentence() -> str:
        return " ".join(WORDS[i] for i in rng.randint(0, len(WORDS), rng.randint(2, 14)))

    def entry(key: str, value: str) -> str:
        return f"<Item><Key>{key}</Key><Value>{value}</Value></Item>"

    def numbers(low: int, high: int, count: int) -> str:
        return " ".join(str(n) for n in rng.randint(low, high, count))

    count = rng.randint(50, 500)
    kind = index % 5
    if kind == 0:  # localised text
        type_name = "Generic:Dictionary[string,string]"
        lines = [entry(f"text.{index}.{i}", sentence()) for i in range(count)]
    elif kind == 1:  # collision outline
        type_name = "Framework:Vector2[]"
        lines = ["%.2f %.2f" % tuple(rng.uniform(-500, 500, 2)) for _ in range(count * 2)]
    elif kind == 2:  # tile map
        type_name = "int[]"
        lines = [numbers(0, 256, 64) for _ in range(64)]
    elif kind == 3:  # atlas regions
        type_name = "Generic:Dictionary[string,Framework:Rectangle]"
        lines = [entry(f"frame_{i}", numbers(0, 2048, 4)) for i in range(count)]
    else:  # dialogue
        type_name = "Generic:List[string]"
        lines = [f"<Item>{sentence()}</Item>" for _ in range(count)]
    body = "".join(f"    {line}\n" for line in lines)
    return ('<?xml version="1.0" encoding="utf-8"?>\n'
            '<XnaContent xmlns:Generic="System.Collections.Generic" xmlns:Framework="Microsoft.Xna.Framework">\n'
            f'  <Asset Type="{type_name}">\n{body}  </Asset>\n</XnaContent>\n').encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    args = parser.parse_args()
    blocks = ["/outputDir:bin\n/intermediateDir:obj\n/platform:DesktopGL\n/config:\n/profile:HiDef\n/compress:False\n"]

    def each(group: int, count: int) -> Iterator[tuple[int, RandomState]]:
        """One independently seeded generator per asset, so a larger scale only adds files."""
        return ((i, RandomState([group, i])) for i in range(max(1, round(count * args.scale))))

    def add(name: str, data: bytes, importer: str, processor: str, **params: object) -> None:
        path = args.outdir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        options = "".join(f"/processorParam:{key}={value}\n" for key, value in params.items())
        blocks.append(f"#begin {name}\n/importer:{importer}\n/processor:{processor}\n{options}/build:{name}\n")

    def add_texture(name: str, pixels: Array, mipmaps: bool) -> None:
        add(name, png_bytes(pixels), "TextureImporter", "TextureProcessor", ColorKeyColor="255,0,255,255",
            ColorKeyEnabled=True, GenerateMipmaps=mipmaps, PremultiplyAlpha=True, ResizeToPowerOfTwo=False,
            MakeSquare=False, TextureFormat="Color")

    sizes = [64, 64, 96, 128, 128, 192, 256, 256, 384, 512]
    for i, rng in each(1, 300):
        width = sizes[rng.randint(len(sizes))]
        height = width if rng.rand() < 0.6 else sizes[rng.randint(len(sizes))]
        add_texture(f"sprites/set{i // 50:02}/sprite{i:04}.png", sprite(rng, width, height), i % 5 == 0)
    for i, rng in each(2, 10):
        if i % 2:
            add_texture(f"large/atlas{i:03}.png", atlas(rng, 2048), i % 3 == 0)
        else:
            add_texture(f"large/background{i:03}.png", background(rng, 2048), i % 3 == 0)
    for i, rng in each(3, 60):
        seconds = rng.uniform(4, 10) if i % 10 == 0 else rng.uniform(0.1, 1.5)
        data = wav_bytes(rng, seconds, 22050 if i % 4 == 3 else 44100, 2 if i % 5 == 0 else 1)
        add(f"sounds/sound{i:03}.wav", data, "WavImporter", "SoundEffectProcessor", Quality="Best")
    for i, rng in each(4, 100):
        add(f"data/table{i:04}.xml", xml_bytes(rng, i), "XmlImporter", "PassThroughProcessor")

    (args.outdir / "Content.mgcb").write_bytes("\n".join(blocks).encode())
    print(f"{len(blocks) - 1} assets in {args.outdir}")


if __name__ == "__main__":
    main()

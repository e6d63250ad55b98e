#!/usr/bin/env python3
"""Generate a content project with the kinds that make_project.py lacks.

    make_media.py OUTDIR [--font FAMILY]

It has 2 songs of a minute, 12 textured models of up to 16,000 triangles, 6 fonts and 12 effects. The same
arguments always give the same files. Needs numpy, and to build, the font.
"""
import argparse
import io
import wave
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from numpy.random import RandomState

from make_project import background, png_bytes

RATE = 44100

FONT = """<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Graphics="Microsoft.Xna.Framework.Content.Pipeline.Graphics">
  <Asset Type="Graphics:FontDescription">
    <FontName>{family}</FontName>
    <Size>{size}</Size>
    <Spacing>0</Spacing>
    <UseKerning>true</UseKerning>
    <Style>Regular</Style>
    <CharacterRegions>
      <CharacterRegion><Start>&#32;</Start><End>&#126;</End></CharacterRegion>
      <CharacterRegion><Start>&#161;</Start><End>&#{last};</End></CharacterRegion>
    </CharacterRegions>
  </Asset>
</XnaContent>
"""

EFFECT = """
float4x4 World, ViewProjection;
float3 LightPositions[LIGHTS], LightColors[LIGHTS], Eye;
float2 Texel;
sampler2D Diffuse : register(s0);

struct Varyings {
    float4 Position : SV_Position;
    float2 Uv : TEXCOORD0;
    float3 Normal : TEXCOORD1;
    float3 Place : TEXCOORD2;
};

Varyings Transform(float4 position : POSITION0, float3 normal : NORMAL0, float2 uv : TEXCOORD0) {
    Varyings result;
    float4 place = mul(position, World);
    result.Position = mul(place, ViewProjection);
    result.Uv = uv;
    result.Normal = mul(normal, (float3x3)World);
    result.Place = place.xyz;
    return result;
}

float4 Shade(Varyings input) : COLOR0 {
    float4 color = 0;
    for (int tap = -RADIUS; tap <= RADIUS; tap++)
        color += tex2D(Diffuse, input.Uv + Texel * tap) / (2 * RADIUS + 1);
    float3 normal = normalize(input.Normal), view = normalize(Eye - input.Place), light = 0.1;
    for (int i = 0; i < LIGHTS; i++) {
        float3 ray = normalize(LightPositions[i] - input.Place);
        light += LightColors[i] * (saturate(dot(normal, ray)) + pow(saturate(dot(normal, normalize(ray + view))), 16));
    }
    return float4(color.rgb * light, color.a);
}

technique Lit {
    pass {
        VertexShader = compile vs_3_0 Transform();
        PixelShader = compile ps_3_0 Shade();
    }
}
"""


def song_bytes(rng: RandomState, seconds: int) -> bytes:
    """Plucked notes over a drum of noise, four to a second, since an encoder's time depends on what it hears."""
    t = np.arange(RATE // 4) / RATE

    def beat(number: int) -> np.ndarray:
        drum = rng.uniform(-1, 1, (t.size, 2)) * np.exp(-t * (60 if number % 4 else 15))[:, None] * 0.15
        for pitch in 110 * 2 ** (rng.choice([0, 3, 5, 7, 10, 12, 15, 19, 24], 3) / 12):
            note = np.sum([np.sin(2 * np.pi * pitch * k * t) * np.exp(-t * 3 * k) / k for k in range(1, 7)], 0)
            drum += note[:, None] * rng.uniform(0.04, 0.14, 2)
        return drum

    samples = np.concatenate([beat(number) for number in range(seconds * 4)])
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((2, 2, RATE, 0, "NONE", ""))
        out.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def model_text(rng: RandomState, name: str, side: int) -> str:
    """A torus in Wavefront's format, with `side` quads each way and the material `name`."""
    u, v = np.mgrid[0:1:(side + 1) * 1j, 0:1:(side + 1) * 1j].reshape(2, -1)
    around, across = 2 * np.pi * u, 2 * np.pi * v
    centres = np.stack([np.cos(around), 0 * u, np.sin(around)], 1)
    normals = centres * np.cos(across)[:, None] + np.outer(np.sin(across), [0, 1, 0])
    lines = [f"mtllib {name}.mtl", f"o {name}", f"usemtl {name}"]
    for tag, rows in ("v", centres + normals * rng.uniform(0.2, 0.5)), ("vn", normals), ("vt", np.stack([u, v], 1)):
        lines += [tag + "".join(f" {number:.5f}" for number in row) for row in rows]
    for first in (row * (side + 1) + column + 1 for row in range(side) for column in range(side)):
        lines.append("f" + "".join(f" {n}/{n}/{n}" for n in (first, first + 1, first + side + 2, first + side + 1)))
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--font", default="DejaVu Sans", help="the family of an installed font")
    args = parser.parse_args()
    blocks = ["/outputDir:bin\n/intermediateDir:obj\n/platform:DesktopGL\n/profile:HiDef\n"]

    def write(name: str, data: bytes) -> None:
        path = args.outdir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    def add(name: str, data: bytes, importer: str, processor: str) -> None:
        write(name, data)
        blocks.append(f"#begin {name}\n/importer:{importer}\n/processor:{processor}\n/build:{name}\n")

    for i in range(2):
        add(f"music/song{i}.wav", song_bytes(RandomState([1, i]), 60), "WavImporter", "SongProcessor")
    for i in range(12):
        rng, name = RandomState([2, i]), f"model{i:02}"
        write(f"models/{name}.png", png_bytes(background(rng, 256)))
        write(f"models/{name}.mtl", f"newmtl {name}\nKd 1 1 1\nmap_Kd {name}.png\n".encode())
        add(f"models/{name}.obj", model_text(rng, name, 13 + 7 * i).encode(), "OpenAssetImporter", "ModelProcessor")
    for i, size in enumerate([10, 12, 16, 24, 32, 48]):
        text = FONT.format(family=escape(args.font), size=size, last=383 if i % 2 else 255)
        add(f"fonts/text{size}.spritefont", text.encode(), "FontDescriptionImporter", "FontDescriptionProcessor")
    for i in range(12):
        text = f"#define LIGHTS {1 + i % 4}\n#define RADIUS {i // 4 * 3}\n{EFFECT}"
        add(f"effects/lit{i:02}.fx", text.encode(), "EffectImporter", "EffectProcessor")

    write("Content.mgcb", "\n".join(blocks).encode())
    print(f"{len(blocks) - 1} assets in {args.outdir}")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws the recipes' before-and-after pictures, from the plugin's results on made-up scenes.

It needs a build, and Pillow."""

import colorsys
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from draw_pictures import HEIGHT, RED, ROOT, WIDTH, YELLOW, add_balloon, paint_landscape
from PIL import Image, ImageDraw, ImageFont

BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve()
SIZE, MARGIN, CHART = (480, 270), 12, 64
FONT = ImageFont.truetype("DejaVuSans.ttf", 15)
INK, PAPER, MARK, ALARM = "#222222", "#ffffff", "#ffffff", "#c0392b"
LANDSCAPE = Image.frombytes("RGB", (WIDTH, HEIGHT), paint_landscape())


def measure(frames: list[Image.Image], elements: str) -> list[Any]:
    """The records of frames that play at 5 a second."""
    width, height = frames[0].size
    pipeline = (
        f"fdsrc ! rawvideoparse format=rgb width={width} height={height} framerate=5/1 ! "
        f"{elements} ! histogramlog ! fakesink"
    )
    log = subprocess.check_output(
        ["gst-launch-1.0", "-q", *pipeline.split()],
        input=b"".join(frame.tobytes() for frame in frames),
    )
    return [json.loads(line) for line in log.splitlines()]


def panel(title: str, picture: Image.Image, chart: Image.Image | None = None) -> Image.Image:
    made = Image.new("RGB", (SIZE[0], 24 + SIZE[1] + (chart.height if chart else 0)), PAPER)
    ImageDraw.Draw(made).text((0, 2), title, INK, FONT)
    made.paste(picture, (0, 24))
    if chart:
        made.paste(chart, (0, 24 + SIZE[1]))
    return made


def save(name: str, before: Image.Image, after: Image.Image, colors: int = 256) -> None:
    page = Image.new("RGB", (2 * before.width + 3 * MARGIN, before.height + 2 * MARGIN), PAPER)
    page.paste(before, (MARGIN, MARGIN))
    page.paste(after, (before.width + 2 * MARGIN, MARGIN))
    palette = page.quantize(colors, Image.MAXCOVERAGE, kmeans=3, dither=Image.NONE)
    palette.save(ROOT / "docs" / f"{name}.png", optimize=True)


def view(left: int, top: int, zoom: float = 1) -> Image.Image:
    box = (left, top, left + round(SIZE[0] / zoom), top + round(SIZE[1] / zoom))
    return LANDSCAPE.resize(SIZE, Image.LANCZOS, box)


def hue_chart(counts: list[int]) -> Image.Image:
    chart = Image.new("RGB", (SIZE[0], CHART), PAPER)
    step = SIZE[0] // len(counts)
    for i, count in enumerate(counts):
        red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(i / len(counts), 0.8, 0.9))
        top = CHART - 2 - (CHART - 8) * count // max(counts)
        ImageDraw.Draw(chart).rectangle(
            (i * step, top, (i + 1) * step - 3, CHART), (red, green, blue)
        )
    return chart


def draw_polygon() -> None:
    picture = view(400, 52, 1.5)
    corners = [(240, 20), (292, 35), (328, 74), (337, 120), (318, 178), (278, 226), (240, 248)]
    corners += [(480 - x, y) for x, y in corners[-2:0:-1]]
    polygon = ",".join(str(number) for corner in corners for number in corner)
    regions = f"<[box,x=143,y=20,width=194,height=228],[balloon,polygon=<{polygon}>]>"
    (record,) = measure([picture], f"cudahistogram channels=hsv-h bins=30 regions={regions}")
    outlines = {"A rectangle": [(143, 20), (337, 20), (337, 248), (143, 248)], "A polygon": corners}
    panels = []
    for (title, outline), region in zip(outlines.items(), record["regions"], strict=True):
        hues, marked = region["channels"]["hsv-h"], picture.copy()
        ImageDraw.Draw(marked).line([*outline, outline[0]], MARK, 2)
        sky = sum(hues["counts"][15:23]) / hues["samples"]
        panels.append(
            panel(f"{title}: {sky:.0%} of its hues are blue", marked, hue_chart(hues["counts"]))
        )
    save("recipe-polygon", *panels)


def timeline(n_frames: int, frozen: list[int]) -> Image.Image:
    chart = Image.new("RGB", (SIZE[0], 52), PAPER)
    draw, step = ImageDraw.Draw(chart), SIZE[0] / n_frames
    draw.rectangle((0, 8, SIZE[0], 28), "#dddddd")
    if frozen:
        draw.rectangle((frozen[0] * step, 8, frozen[1] * step, 28), ALARM)
        draw.text((sum(frozen) / 2 * step, 18), "freeze", PAPER, FONT, anchor="mm")
    for second in range(0, n_frames // 5, 2):
        draw.text((second * 5 * step, 32), f"{second} s", INK, FONT)
    return chart


def draw_mask() -> None:
    frames = [view(100 + 5 * (min(i, 15) + max(i - 35, 0)), 40, 0.5) for i in range(50)]
    clock = (8, 8, 140, 36)
    for i, frame in enumerate(frames):
        ImageDraw.Draw(frame).rectangle(clock, "black")
        ImageDraw.Draw(frame).text((26, 13), f"12:00:{i / 5:05.2f}", "white", FONT)
    mask = Image.new("1", SIZE)
    ImageDraw.Draw(mask).rectangle((2, 2, 146, 42), 1)
    with tempfile.TemporaryDirectory() as folder:
        mask.save(f"{folder}/clock.png")
        regions = f"regions=<[picture,mask={folder}/clock.png,invert=true]>"
        before, after = (
            [
                r["frame"]
                for r in measure(
                    frames, f"cudahistogram {settings} ! histogramalarm alarms=<[freeze]>"
                )
                if r["type"] == "alarm"
            ]
            for settings in ("", regions)
        )
    masked = Image.composite(Image.new("RGB", SIZE, "#999999"), frames[25], mask)
    save(
        "recipe-mask",
        panel("Frozen from 3 to 7 s, but the clock runs on", frames[25], timeline(50, before)),
        panel("With the clock left out", masked, timeline(50, after)),
    )


def exposed(light: Any) -> Image.Image:
    light = light.clip(0, 1)
    levels = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray((255 * levels).round().astype(np.uint8))


def draw_metering() -> None:
    """A balloon in the shade, before a bright sky."""
    painted = np.asarray(LANDSCAPE, float)
    add_balloon(painted, WIDTH / 2, 340, 210, [0.4 * RED, 0.4 * YELLOW])
    scene = (
        np.asarray(Image.fromarray(painted.astype(np.uint8)).resize(SIZE, Image.LANCZOS)) / 255
    ) ** 2.2
    panels = []
    for metering in ("average", "spot"):
        stops = 0.0
        for _ in range(8):
            (record,) = measure([exposed(scene * 2**stops)], f"cudahistogram metering={metering}")
            stops -= record["metered-ev-error"]
        panels.append(
            panel(f"Exposed by metering={metering}: {stops:+.1f} stops", exposed(scene * 2**stops))
        )
    save("recipe-metering", *panels)


def labelled(picture: Any, boxes: list[Any], labels: list[str]) -> Image.Image:
    marked = Image.fromarray(picture)
    for (x, y, width, height), label in zip(boxes, labels, strict=True):
        ImageDraw.Draw(marked).rectangle((x, y, x + width, y + height), None, MARK)
        ImageDraw.Draw(marked).text((x, y - 20), label, MARK, FONT)
    return marked


def draw_matches() -> None:
    sys.path.insert(0, str(ROOT / "examples"))
    import match_colors

    first, second = match_colors.two_views()
    found = [f"{name} {distance:.2f}" for distance, name in match_colors.match(first, second)]
    save(
        "recipe-matching",
        panel("One camera's detections", labelled(*first, list(match_colors.CLOTHES))),
        panel("Another's, with the nearest and its distance", labelled(*second, found)),
        colors=40,
    )


def use_build() -> None:
    """The loader reads its path only as a program starts."""
    paths = {"GST_PLUGIN_PATH": "plugin", "GI_TYPELIB_PATH": "client", "LD_LIBRARY_PATH": "client"}
    wanted = {name: str(BUILD / folder) for name, folder in paths.items()}
    if not wanted.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, "-B", __file__], {**os.environ, **wanted})


if __name__ == "__main__":
    use_build()
    draw_polygon()
    draw_mask()
    draw_metering()
    draw_matches()

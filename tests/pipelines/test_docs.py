# SPDX-License-Identifier: LGPL-2.1-or-later
"""The manual against the real elements."""

import re
import subprocess

import numpy as np
import pytest
from masks import saved_mask
from pipelines import ENVIRONMENT, ROOT, clip, launch, need_elements, need_gpu

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = [
    c for page in PAGES for c in re.findall(r"^gst-launch-1.0 (.*)", page.read_text(), re.M)
]
ON_GPU = re.compile("CUDA|=cuda|nvv4l2decoder")
INHERITED = {"name", "parent", "qos"}


@pytest.mark.parametrize(
    "element",
    [
        "cudahistogram",
        "histogramalarm",
        "histogramlog",
        "histogramserver",
        "histogramscope",
        "histogramequalize",
    ],
)
def test_property_reference(element):
    section = (
        (ROOT / "docs" / "elements.md").read_text().split(f"## {element}\n")[1].split("\n## ")[0]
    )
    documented = dict(re.findall(r"^\| `([a-z-]+)` \| `?(.*?)`? ?\| ", section, re.M))
    inspected = subprocess.check_output(["gst-inspect-1.0", element], env=ENVIRONMENT, text=True)
    _, *parts = re.split(r"^  ([a-z-]+) *: ", inspected.split("Element Properties:")[1], flags=re.M)
    real = {
        name: text
        for name, text in zip(parts[::2], parts[1::2], strict=True)
        if name not in INHERITED
    }
    assert documented.keys() == real.keys()
    for name, text in real.items():
        default = re.search(r'Default: (?:\d+, )?"?([^"\n]*)', text)[1].replace("(double)", "")
        assert documented[name] == default.replace(" ", "").replace("<>", ""), name


@pytest.mark.parametrize(
    "command",
    COMMANDS,
    ids=[f"{i}{'-cuda' * bool(ON_GPU.search(c))}" for i, c in enumerate(COMMANDS)],
)
def test_command(command, tmp_path):
    if ON_GPU.search(command):
        need_gpu()
    need_elements(*re.findall("nvv4l2decoder|nvstreammux", command))
    for placeholder, name in [("video.mp4", "dog-1080p.mp4"), ("hdr.mp4", "chart-hlg.mp4")]:
        if placeholder in command:
            command = command.replace(placeholder, str(clip(name)))
    if "door.ini" in command:
        page = (ROOT / "docs" / "settings.md").read_text()
        (tmp_path / "door.ini").write_text(page.split("```ini\n")[1].split("```")[0])
    if "clock.png" in command:
        saved_mask(tmp_path, np.pad([[1]], (0, 7)), "clock.png")
    command = re.sub(r"v4l2src|uridecodebin uri=rtsp:\S+", "videotestsrc num-buffers=5", command)
    # A server prints nothing, and its default port may be taken.
    command = command.replace("histogramserver", "histogramserver port=0 ! histogramlog")
    output = launch(command.replace("autovideosink", "fdsink"), cwd=tmp_path).stdout
    assert len(output) + sum(log.stat().st_size for log in tmp_path.iterdir()) > 1000

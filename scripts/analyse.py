# SPDX-License-Identifier: LGPL-2.1-or-later
"""Analyses a video, or a test pattern, and sums it up: levels, exposure, colour and alarms."""

import argparse
import json
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]

TEST_PATTERN = (
    "videotestsrc num-buffers=90 horizontal-speed=2 ! video/x-raw,format=NV12,width=1280,height=720"
)
# Scopes see the video's own codes: grey gains neutral chroma, and a small picture repeats its pixels.
SCOPES = (
    "videoconvert dither=none ! videoscale method=nearest-neighbour add-borders=false ! "
    "video/x-raw,format={I420,Y42B,Y444,I420_10LE,I422_10LE,Y444_10LE,Y444_16LE,RGBx,ARGB64},"
    "width=[720,16384],height=[720,16384] ! queue ! "
    "histogramscope modes=histogram,vectorscope,waveform,parade size=0.45 n-threads=0 ! queue ! "
    "videoconvert ! videoscale ! video/x-raw,format=I420,width=1280,height=720,pixel-aspect-ratio=1/1"
)
BARS = " ▁▂▃▄▅▆▇█"
MOST_ALARMS_SHOWN = 20


@dataclass
class Outcome:
    records: list[Record] = field(default_factory=list)
    errors: str = ""
    failed: bool = False


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/run", description=__doc__)
    parser.add_argument("video", nargs="?", metavar="FILE-or-URI")
    parser.add_argument("--backend", choices=["auto", "cuda", "cpu"], default="auto")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--scopes", action="store_true", help="play it in a window, with scopes")
    output.add_argument("--save-scopes", metavar="FILE.webm", type=Path, help="save it with scopes")
    arguments = parser.parse_args()
    if arguments.video and not re.match(r"\w+://", arguments.video):
        if not Path(arguments.video).is_file():
            parser.error(f"there is no file {arguments.video}")
        arguments.video = Path(arguments.video).resolve().as_uri()
    if arguments.save_scopes and arguments.save_scopes.exists():
        parser.error(f"{arguments.save_scopes} exists already")
    return arguments


def pipeline_for(arguments: argparse.Namespace, channels: str, log: Path) -> list[str]:
    source = TEST_PATTERN.split()
    if arguments.video:
        source = [
            "uridecodebin",
            f"uri={arguments.video}",
            "caps=video/x-raw(ANY)",
            "expose-all-streams=false",
        ]
    measuring = (
        f"! cudahistogram backend={arguments.backend} channels={channels} bins=64 n-threads=0 "
        "post-messages=false ! histogramalarm ! progressreport update-freq=1 ! "
        "histogramlog summary=true interval=3600000000000"
    ).split()
    sink = ["fakesink"]
    if arguments.scopes:
        sink = f"{SCOPES} ! videoconvert ! autovideosink".split()
    elif arguments.save_scopes:
        sink = f"{SCOPES} ! vp8enc deadline=1 target-bitrate=6000000 ! webmmux ! filesink".split()
        sink.append(f"location={arguments.save_scopes}")
    return [*source, *measuring, f"location={log}", "!", *sink]


def analyse(arguments: argparse.Namespace, channels: str) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        outcome = Outcome()
        with subprocess.Popen(
            ["gst-launch-1.0", "-q", "-e", "--no-fault", *pipeline_for(arguments, channels, log)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "LANGUAGE": "en"},  # its messages are parsed
            text=True,
            errors="replace",
        ) as process:
            for line in process.stdout or []:
                if not line.startswith("progressreport"):
                    outcome.errors += line
                elif sys.stderr.isatty():
                    print(f"\r{line.partition('): ')[2].strip()}\033[K", end="", file=sys.stderr)
                # gst-launch waits for ever if an error comes before its main loop starts.
                if line.startswith("ERROR: pipeline doesn't want to preroll"):
                    process.terminate()
        if sys.stderr.isatty():
            print("\r\033[K", end="", file=sys.stderr)
        outcome.failed = process.returncode != 0
        if log.exists():
            outcome.records = [
                json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()
            ]
        return outcome


def clock(nanoseconds: int) -> str:
    minutes, seconds = divmod(round(nanoseconds / 1e9, 2), 60)
    return f"{minutes:.0f}:{seconds:05.2f}"


def describe_cast(balance: Record) -> str:
    red, blue = balance["red-gain"], balance["blue-gain"]
    if red is None or blue is None:
        return "cannot be judged: every sample is clipped"
    warmth, greenness = math.log2(blue / red), math.log2(red * blue) / 2
    leanings = [
        names[stops > 0]
        for stops, names in [(warmth, ("cool", "warm")), (greenness, ("magenta", "green"))]
        if abs(stops) > 0.25
    ]
    return (
        f"{' and '.join(leanings) or 'neutral'} (grey-world gains: red {red:.2f}, blue {blue:.2f})"
    )


def print_summary(summary: Record) -> None:
    region = summary["regions"][0]
    backend = {"cuda": "the GPU (CUDA)", "cpu": "the CPU"}[summary["backend"]]
    print(
        f"{summary['frames']} frames of {summary['width']}x{summary['height']} {summary['format']}, "
        f"{summary['colorimetry']}, counted on {backend}\n"
    )
    print("         min    mean     max  stddev")
    for name, channel in region["channels"].items():
        if name != "maxrgb":
            peak = max(channel["counts"])
            bars = "".join(BARS[math.ceil(8 * count / peak)] for count in channel["counts"])
            print(
                f"{name:4}{channel['min']:8}{channel['mean']:8.1f}{channel['max']:8}{channel['stddev']:8.1f}  |{bars}|"
            )

    exposure = region["exposure"]
    stops = (
        ""
        if exposure["ev-error"] is None
        else f", {exposure['ev-error']:+.1f} stops from middle grey"
    )
    print(f"\nExposure  mean level {exposure['level']:.0%}{stops}")
    print(
        f"Clipping  {exposure['shadows-clipped']:.1%} in shadows, {exposure['highlights-clipped']:.1%} in highlights"
    )
    if "white-balance" in region:
        print(f"Cast      {describe_cast(region['white-balance'])}")
    if "light" in region:
        print(
            f"Light     MaxCLL {region['light']['max-cll']:.0f} nits, MaxFALL {region['light']['max-fall']:.0f} nits"
        )


def print_alarms(alarms: list[Record]) -> None:
    lines = [
        f"{clock(a['elapsed'])}, frame {a['frame']}: {a['alarm']}"
        + ("" if a["state"] == "instant" else f" {a['state']}s")
        for a in sorted(alarms, key=lambda alarm: alarm["frame"])
    ]
    if len(lines) > MOST_ALARMS_SHOWN:
        lines[MOST_ALARMS_SHOWN:] = [f"and {len(lines) - MOST_ALARMS_SHOWN} more"]
    print("Alarms    " + "\n          ".join(lines or ["none"]))


def main() -> int:
    arguments = parse_arguments()
    # Ctrl-C also reaches the pipeline, which then ends the stream, so there is still a summary.
    signal.signal(signal.SIGINT, lambda *_: None)
    outcome = analyse(arguments, "y,u,v,r,g,b,maxrgb")
    if "there is no channel" in outcome.errors:
        outcome = analyse(arguments, "y")

    summaries = [record for record in outcome.records if record["type"] == "summary"]
    for summary in summaries:
        print_summary(summary)
    if summaries:
        print_alarms([record for record in outcome.records if record["type"] == "alarm"])
    complaints = re.findall(
        r"^(?:ERROR|WARNING): (?:from element \S+ )?(.*)", outcome.errors, re.MULTILINE
    )
    saved = arguments.save_scopes
    if saved and saved.exists() and saved.stat().st_size == 0:
        saved.unlink()
    if complaints or outcome.failed or not summaries:
        print(
            next(iter(complaints), outcome.errors or "There was no video to analyse."),
            file=sys.stderr,
        )
    return int(outcome.failed or not summaries)


if __name__ == "__main__":
    sys.exit(main())

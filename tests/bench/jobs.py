# SPDX-License-Identifier: LGPL-2.1-or-later
"""The pipelines whose whole cost is measured."""

from dataclasses import dataclass
from typing import Any

from answers import Rectangle, check_message
from footage import Video

STORED = "y,u,v"
ALARMS = " ! histogramalarm"
LOG = " ! histogramlog location=/dev/null"
NV12, P010, HD, I420 = Video("NV12", 2), Video("P010_10LE", 2), Video("NV12"), Video("I420")


@dataclass(frozen=True)
class Job:
    name: str
    video: Video
    element: str = "cudahistogram message-counts=packed"
    after: str = ""
    channels: str = STORED
    bins: int = 256
    grid: tuple[int, int] | None = None
    boxes: int = 0
    read: bool = False
    streams: int = 1
    live: bool = False

    @property
    def is_ours(self) -> bool:
        return "histogram" in self.element

    @property
    def draws(self) -> bool:
        return self.element.startswith(("histogramscope", "histogramequalize"))

    @property
    def rectangles(self) -> list[Rectangle]:
        width, height = self.video.size
        if self.boxes:
            return [
                (i * 1234 % (width - 130) | 1, i * 778 % (height - 130) | 1, 128, 128)
                for i in range(self.boxes)
            ]
        zones = []
        if self.grid:
            columns, rows = self.grid
            xs = [i * width // columns for i in range(columns + 1)]
            ys = [i * height // rows for i in range(rows + 1)]
            zones = [
                (xs[c], ys[r], xs[c + 1] - xs[c], ys[r + 1] - ys[r])
                for r in range(rows)
                for c in range(columns)
            ]
        return [(0, 0, width, height), *zones]

    @property
    def options(self) -> list[str]:
        """Of bench_pipeline."""
        flags = {"--live": self.live, "--read": self.read, "--draws": self.draws}
        return [f"--streams={self.streams}", *(flag for flag, is_set in flags.items() if is_set)]

    def check(self, message: dict[str, Any]) -> None:
        check_message(message, self.video, self.rectangles, self.channels, self.bins)

    def elements(self, backend: str) -> str:
        settings = [f"backend={backend}"] if self.is_ours else []
        if self.channels != STORED:
            settings.append(f"channels={self.channels}")
        if self.bins != 256:
            settings.append(f"bins={self.bins}")
        if self.grid:
            settings.append(f"grid-columns={self.grid[0]} grid-rows={self.grid[1]}")
        if self.boxes:
            boxes = (
                f"[box{i},x={x},y={y},width={width},height={height}]"
                for i, (x, y, width, height) in enumerate(self.rectangles)
            )
            settings.append(f'regions="<{",".join(boxes)}>"')
        return " ".join([self.element, *settings]) + self.after


LIVE = Job("32 live streams", HD, streams=32, live=True)
LIVE_IDENTITY = Job("32 live streams, `identity`", HD, "identity", streams=32, live=True)
ON_GPU = [
    Job("`identity`", NV12, "identity"),
    Job("The whole frame", NV12),
    Job("Default properties", NV12, "cudahistogram"),
    Job("P010", P010),
    Job("Default alarms", NV12, after=ALARMS),
    Job("JSON log", NV12, after=LOG),
    Job("Nine channels", NV12, channels="y,u,v,r,g,b,sat,hue,diff"),
    Job("16x9 grid, every zone read", NV12, bins=64, grid=(16, 9), read=True),
    Job("16x9 grid on P010, every zone read", P010, bins=64, grid=(16, 9), read=True),
    Job("16x9 grid, JSON log", NV12, after=LOG, bins=64, grid=(16, 9)),
    Job("100 boxes, every box read", NV12, bins=64, boxes=100, read=True),
    Job("1000 boxes, every box read", NV12, bins=64, boxes=1000, read=True),
    Job("32x32 grid on P010", P010, grid=(32, 32)),
    Job("16x16 grid on P016, default alarms", Video("P016_LE", 2), after=ALARMS, grid=(16, 16)),
    Job("One stream of 1080p", HD),
    Job("32 streams of 1080p", HD, streams=32),
    LIVE_IDENTITY,
    LIVE,
]

SCOPE_MODES = ["histogram", "waveform", "parade", "vectorscope", "false-color"]
ALL_FOUR = f"modes={','.join(SCOPE_MODES[:4])}"
SCOPE_SETTINGS = [
    chosen + display
    for display in ("", " display=scope")
    for chosen in [*(f"mode={mode}" for mode in SCOPE_MODES), ALL_FOUR]
]
GPU_SCOPES = [
    *(Job(f"`{settings}`", NV12, f"histogramscope {settings}") for settings in SCOPE_SETTINGS),
    Job(f"`{ALL_FOUR}` on P010", P010, f"histogramscope {ALL_FOUR}"),
]
CPU_SCOPES = [
    *(Job(f"`{settings}`", I420, f"histogramscope {settings}") for settings in SCOPE_SETTINGS),
    Job(f"`{ALL_FOUR}` on planar 10-bit 4:2:2", Video("I422_10LE"), f"histogramscope {ALL_FOUR}"),
]


def profile_jobs(videos: dict[str, Video]) -> list[Job]:
    """Each profile beside the default alarms, with default properties."""
    rules = {"Default alarms": "", **{f"`{name}`": f" config={name}" for name in PROFILES}}
    return [
        Job(f"{name} on {kind}", video, "cudahistogram", ALARMS + setting)
        for kind, video in videos.items()
        for name, setting in rules.items()
    ]


PROFILES = ["delivery", "live", "camera"]
GPU_PROFILES = profile_jobs(
    {"NV12": NV12, "P010": P010, "HDR10": Video("P010_10LE", 2, hdr10=True)}
)
CPU_PROFILES = profile_jobs(
    {
        "planar 10-bit 4:2:2": Video("I422_10LE"),
        "the same, grainy": Video("I422_10LE", content="grainy"),
        "v210": Video("v210"),
        "v210 in HDR10": Video("v210", hdr10=True),
    }
)

PLAIN = Job("Plain count", I420)
# Each plain count, with videoanalyse on the same frames.
CONTENTS = {
    content: (
        Job(PLAIN.name + suffix, Video("I420", 1, content)),
        Job("`videoanalyse`" + suffix, Video("I420", 1, content), "videoanalyse"),
    )
    for content, suffix in [("footage", ""), *((c, f", {c}") for c in ("grainy", "noise", "flat"))]
}
DERIVED = Job("Six channels", I420, channels="y,u,v,sat,hue,diff")
ON_CPU = [
    *CONTENTS["footage"],
    Job("16x9 grid, every zone read", I420, bins=64, grid=(16, 9), read=True),
    Job("Default alarms", I420, after=ALARMS),
    Job("Planar 10-bit 4:2:2, default alarms", Video("I422_10LE"), after=ALARMS),
    Job("v210, default alarms", Video("v210"), after=ALARMS),
    DERIVED,
    *(job for content in ("grainy", "noise", "flat") for job in CONTENTS[content]),
]
ON_THREADS = {
    n: Job(f"4K, `n-threads={n}`", Video("I420", 2), f"{PLAIN.element} n-threads={n}")
    for n in (1, 2, 4, 8)
}

# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each stated limit from both sides, under a cap on memory."""

import resource

import pytest
from pipelines import launch

MEBIBYTE = 2**20


def capped(caps, settings, mebibytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MEBIBYTE,) * 2)

    # Scanning for plugins must not happen under the cap.
    launch("fakesrc num-buffers=1 ! fakesink")
    pipeline = f"videotestsrc num-buffers=1 pattern=black ! video/x-raw,{caps} ! cudahistogram backend=cpu {settings} ! fakesink"
    return launch(f"-m {pipeline}", False, False, preexec_fn=cap)


@pytest.mark.parametrize(
    ("caps", "settings", "shown", "mebibytes"),
    [
        ("format=GRAY8,width=16384,height=16384", "", "y-samples=(guint64)268435456", 1024),
        ("format=GRAY16_LE", "bins=65536 message-counts=none", "y-upper=(double)65536", 128),
        ("format=GRAY8", "grid-columns=63 grid-rows=65", "n-regions=(uint)4096", 128),
        ("format=GRAY16_LE", "grid-columns=63 grid-rows=65", "n-regions=(uint)4096", 128),
        ("format=GRAY16_LE", "grid-columns=33 grid-rows=31 interval=1", "(uint)1024", 1280),
        ("format=GRAY8", f"percentiles=<{','.join(map(str, range(101)))}>", "y-p100=", 128),
    ],
)
def test_at_the_limit(caps, settings, shown, mebibytes):
    done = capped(caps, settings, mebibytes)
    assert done.returncode == 0
    assert shown in done.stdout.decode()


@pytest.mark.parametrize(
    ("caps", "settings", "words"),
    [
        ("format=GRAY8,width=16385,height=2", "", "must be 1 to 16384"),
        ("format=GRAY8,width=2,height=16385", "", "must be 1 to 16384"),
        ("format=GRAY16_LE", "channel-bins=<[y,bins=65537]>", "from 0 to 65536"),
        ("format=GRAY8", "bins=0 upper=65537", "must hold 1 to 65536 codes"),
        ("format=GRAY8", "grid-columns=64 grid-rows=64", "at most 4096"),
        ("format=GRAY16_LE", "grid-columns=32 grid-rows=32 bins=65536", "at most 1024"),
        ("format=GRAY16_LE", "grid-columns=32 grid-rows=32 interval=1", "at most 1024"),
        ("format=GRAY8", f"percentiles=<{'1,' * 101}1>", "at most 101"),
    ],
)
def test_past_the_limit(caps, settings, words):
    assert words in capped(caps, settings, 128).stderr.decode()

# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each stated limit from both sides, under a cap on memory."""

import re
import resource

import pytest
from pipelines import launch

MEBIBYTE = 2**20


def capped(caps, settings, mebibytes, limit=resource.RLIMIT_DATA):
    def cap():
        resource.setrlimit(limit, (mebibytes * MEBIBYTE,) * 2)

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


GRID = "grid-columns=18 grid-rows=18"


def test_deep_grid_fits_a_small_address_space():
    done = capped("format=AYUV64", f"{GRID} ! histogramalarm", 390, resource.RLIMIT_AS)
    assert done.returncode == 0
    assert "n-regions=(uint)325" in done.stdout.decode()


@pytest.mark.parametrize(
    ("caps", "settings"),
    [
        ("format=AYUV64", f"{GRID} interval=1000000000"),
        ("format=AYUV64", f"{GRID} ! histogramlog summary=true"),
        ("format=GRAY8,width=16384,height=6000", "channels=diff"),
        ("format=NV12_64Z32,width=8192,height=6144", ""),
        ("format=GRAY8,width=8192,height=8192", "! histogramscope backend=cpu display=scope"),
    ],
)
def test_out_of_memory_is_an_error(caps, settings):
    assert re.search("ERROR.*(out of|no) memory", capped(caps, settings, 256).stderr.decode())


@pytest.mark.parametrize(
    ("text_of", "most", "words"),
    [
        (lambda n: "\n" * n, MEBIBYTE, "over 1048576 bytes"),
        (lambda n: "".join(f"[alarm a{i}]\n" for i in range(n)), 8192, "over 8192 groups"),
        (lambda n: "[alarm a]\n" + "".join(f"k{i}=\n" for i in range(n)), 64, "over 64 keys"),
    ],
    ids=["bytes", "groups", "keys"],
)
def test_settings_file(text_of, most, words, tmp_path):
    path = tmp_path / "a.ini"
    path.write_text(text_of(most))
    assert capped("format=GRAY8", f"config={path}", 128).returncode == 0
    path.write_text(text_of(most + 1))
    assert words in capped("format=GRAY8", f"config={path}", 128).stderr.decode()

# SPDX-License-Identifier: LGPL-2.1-or-later
"""A release's programs, built with its headers and libraries, run on today's."""

import functools
import re
import subprocess

import pytest

# The others are soak tests, or need the CUDA Toolkit or the engine's private headers.
PROGRAMS = {
    "engine": ["calls", "derived", "pitfalls", "properties", "statistics"],
    "elements": ["client", "formats", "layout", "lifecycle", "monitoring", "results", "settings"],
}
ON_STAND_IN = ["derived", "properties", "layout", "results"]
# It asserts that a second cudahistogram removes the first one's meta: see docs/upgrading.md.
CORRECTED = [
    word
    for backend in ("cpu", "cuda", "stand-in")
    for word in ("-s", f"/{backend}/one-meta-survives-conversion")
]
HELPERS = [
    "support/device",
    "support/targets",
    "engine/picture",
    "engine/reference",
    "elements/rig",
]


@functools.cache
def compiler(release):
    packages = ["gstreamer-check-1.0", "gstreamer-video-1.0"]
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", *packages], text=True)
    folders = ["kernels", "client", "tests/support"]
    return [
        *(f"-I{release.source / folder}" for folder in folders),
        *(f"-L{release.build / folder}" for folder in ("kernels", "client")),
        *["-O1", "-D_GNU_SOURCE", "-lcuhist", "-lgsthistogram-1.0", "-lm", "-ldl", *flags.split()],
    ]


@functools.cache
def compiled(release, name):
    """The release's own build links its tests with a private copy of the engine, so it is no use."""
    source, output = release.source / "tests" / f"{name}.c", release.build / name.replace("/", "-")
    inputs = ["-c"] if name in HELPERS else [compiled(release, helper) for helper in HELPERS]
    subprocess.check_call(["cc", source, *inputs, *compiler(release), "-o", output])
    return output


def assert_loads_libraries_of(version, program):
    paths = re.findall(r"lib(?:cuhist|gsthistogram)\S* => (\S+)", version.run("ldd", program))
    assert paths
    assert all(path.startswith(f"{version.build}/") and "/releases/" not in path for path in paths)


@pytest.mark.parametrize("name", [f"{f}/test_{name}" for f in PROGRAMS for name in PROGRAMS[f]])
def test_released_tests_pass(release, today, name):
    program = compiled(release, name)
    assert_loads_libraries_of(today, program)
    output = today.run(program, *CORRECTED, TEST_EFFORT="10")
    assert re.search(r"^ok \d+ \S+$", output, re.MULTILINE)


@pytest.mark.parametrize("today_on_each_backend", ["stand-in"], indirect=True)
@pytest.mark.parametrize("name", ON_STAND_IN)
def test_released_cuda_tests_pass(release, today_on_each_backend, name):
    folder = next(folder for folder in PROGRAMS if name in PROGRAMS[folder])
    program = compiled(release, f"{folder}/test_{name}")
    output = today_on_each_backend.run(program, "-r", "/stand-in", *CORRECTED, TEST_EFFORT="5")
    assert re.search(r"^ok \d+ /stand-in/\S+$", output, re.MULTILINE)


def test_released_auto_exposure_converges(release, today):
    """It takes other steps, since untagged 8-bit grey is now sRGB."""
    program = release.build / "examples" / "auto-exposure"
    assert_loads_libraries_of(today, program)
    errors = [float(error) for error in re.findall(r"error (\S+) EV", today.run(program))]
    assert abs(errors[-1]) < 0.05 < 1 < abs(errors[0])


@pytest.mark.parametrize("name", ["several-streams", "engine-alone"])
def test_released_examples_print_the_same(release, today, name):
    program = release.build / "examples" / name
    if name == "engine-alone" and (
        not program.exists() or subprocess.run(program, capture_output=True).returncode
    ):
        pytest.skip("no GPU")
    assert_loads_libraries_of(today, program)
    before = sorted(release.run(program).splitlines())
    assert before
    assert sorted(today.run(program).splitlines()) == before

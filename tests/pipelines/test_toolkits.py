# SPDX-License-Identifier: LGPL-2.1-or-later
"""Toolkits, drivers and GPUs that do not match, each acted by a few lines of shell or C."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pipelines import BUILD, ENVIRONMENT, ROOT, launch, parse_lines


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def need_programs(*names):
    if not all(map(shutil.which, names)):
        pytest.skip(f"needs {' and '.join(names)}")


def configure(folder):
    """What the scripts say as they set up a build, with the programs in folder/bin."""
    need_programs("meson", "cc")
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", ". scripts/common.sh; configure -Dtests=disabled"],
        cwd=ROOT,
        env={**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}", "BUILD_DIR": folder / "b"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


def write_conda_toolkit(folder):
    """Has the layout of conda-forge's, and answers as its nvcc does."""
    target = folder / "bin" / ".." / "targets" / "x86_64-linux"
    write_program(folder / "bin" / "bin2c", "")
    write_program(
        folder / "bin" / "nvcc",
        "case $1 in --list-gpu-code) printf 'sm_%s\\n' 61 75 80 86 90;;\n"
        f"""*) printf '#$ %s\\n' _HERE_={folder}/bin 'INCLUDES="-I{target}/include"  ' >&2;; esac""",
    )
    for name, contents in [("include/cuda.h", ""), ("lib/libcudart_static.a", "!<arch>\n")]:
        (target / name).parent.mkdir(parents=True)
        (target / name).write_text(contents)
    return target


def test_gpu_older_than_nvcc_supports(tmp_path):
    write_conda_toolkit(tmp_path)
    write_program(tmp_path / "bin" / "nvidia-smi", "echo 6.1")
    said = configure(tmp_path)
    assert "a GPU as old as compute capability 6.1, so the CPU is used" in said
    assert re.search(r"CUDA *: NO", said)


def test_conda_toolkit_and_mixed_gpus(tmp_path):
    target = write_conda_toolkit(tmp_path)
    write_program(tmp_path / "bin" / "nvidia-smi", "printf '%s\\n' 12.0 5.2 8.6 '[N/A]' 8.6 10.0")
    said = configure(tmp_path)
    assert re.findall(r"capability (\S+),", said) == ["5.2", "10.0", "12.0"]
    assert re.search(r"CUDA *: YES, for sm_86, sm_90\n", said)
    steps = json.loads((tmp_path / "b" / "compile_commands.json").read_text())
    command = next(step["command"] for step in steps if step["file"].endswith("cuda/driver.c"))
    folders = re.findall(r"-isystem ?(\S+)", command)
    assert (target / "include").resolve() in [Path(folder).resolve() for folder in folders]


def with_driver(folder, source):
    """An environment whose libcuda.so.1 is this C."""
    need_programs("cc")
    if not (BUILD / "kernels" / "cuda" / "kernels.fatbin").exists():
        pytest.skip("built without CUDA")
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", folder / "libcuda.so.1"]
    subprocess.run(command, input=source.encode(), check=True)
    return {**ENVIRONMENT, "LD_LIBRARY_PATH": str(folder)}


def test_driver_too_old(tmp_path):
    old = with_driver(tmp_path, "int cuDriverGetVersion (int *v) { *v = 11040; return 0; }")
    words = rb"too old: this build needs one for CUDA 1[2-9]\.0 or later, and it is for CUDA 11\.4"
    pipeline = "videotestsrc num-buffers=1 ! cudahistogram backend={} ! histogramlog {} ! fakesink"
    assert re.search(words, launch(pipeline.format("cuda", ""), False, env=old).stderr)

    done = launch(pipeline.format("auto", f"location={tmp_path}/log"), quiet=False, env=old)
    assert re.search(words, done.stdout + done.stderr)
    assert parse_lines((tmp_path / "log").read_text())[0]["backend"] == "cpu"

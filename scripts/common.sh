# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Set-up that the other scripts share. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${BUILD_DIR:-$root/build}")

# Debian's own Python is the one that sees Debian's modules.
python=${PYTHON:-/usr/bin/python3}

build_packages=(build-essential meson pkg-config python3 libgstreamer1.0-dev
  libgstreamer-plugins-base1.0-dev libgstreamer-plugins-bad1.0-dev libgl-dev libcairo2-dev
  libgirepository1.0-dev gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good
  gstreamer1.0-plugins-bad gstreamer1.0-libav fonts-dejavu-core)
test_packages=(ffmpeg git locales debhelper python3-pytest python3-pytest-xdist python3-numpy python3-gi
  gir1.2-gst-plugins-base-1.0)

install_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu; these packages are taken to be installed: $*" >&2
    return
  fi
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing: ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_for_building() { install_packages "${build_packages[@]}" "$@"; }
install_for_testing() { install_for_building "${test_packages[@]}" "$@"; }

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

# Sets up $build once, with any Meson options given. Only this machine's GPU gets machine code,
# which is several times quicker than building for all.
configure() {
  [ ! -e "$build/build.ninja" ] || return 0
  local architectures=75 output
  if output=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null); then
    architectures=$(tr -d . <<<"$output" | sort -nu | paste -sd,)
  fi
  quietly meson setup "$build" "$root" -Dgpu_architectures="$architectures" "$@"
  sed -n '/^  Back ends/,/^$/p' "$build/meson-logs/meson-log.txt" >&2
}

use_build() {
  export BUILD_DIR=$build GST_PLUGIN_PATH=$build/plugin${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
  export LD_LIBRARY_PATH=$build/kernels:$build/client${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

run_python() { "$python" "$@"; }

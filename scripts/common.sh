# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Set-up that the other scripts share. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${BUILD_DIR:-$root/build}")

# Debian's own Python is the one that sees Debian's modules.
python=${PYTHON:-/usr/bin/python3}

build_packages=(build-essential meson pkg-config python3 libgstreamer1.0-dev
  libgstreamer-plugins-base1.0-dev libgstreamer-plugins-bad1.0-dev libgl-dev libegl-dev libcairo2-dev
  libgirepository1.0-dev gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good
  gstreamer1.0-plugins-bad gstreamer1.0-libav fonts-dejavu-core libjson-glib-dev libmicrohttpd-dev libjpeg-dev
  libpng-dev libjs-chart.js)
test_packages=(ffmpeg git locales debhelper python3-pytest python3-pytest-xdist python3-numpy python3-gi
  python3-opencv gir1.2-gst-plugins-base-1.0 gir1.2-gst-rtsp-server-1.0 chromium chromium-driver python3-selenium bash-completion)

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

# For a server that installing would start. Its programs go on the end of the PATH.
unpack_package() {
  local folder=$build/unpacked/$1
  PATH=$PATH:$folder/usr/bin
  if command -v "$1" >/dev/null || ! command -v apt-get >/dev/null; then return; fi
  mkdir -p "$folder"
  (cd "$folder" && quietly apt-get download "$1" && dpkg-deb -x "$1"_*.deb . && rm "$1"_*.deb) ||
    echo "The package $1 could not be fetched, so its tests are skipped." >&2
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

# Prints the Meson option that suits this machine's GPUs, and says which of them nvcc does not support.
# The kernels themselves need compute capability 7.0.
gpu_option() {
  local gpus known gpu nearest architectures=()
  gpus=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -xE '[0-9]+\.[0-9]' | sort -nu) || true
  known=$(PATH=$PATH:/usr/local/cuda/bin nvcc --list-gpu-code 2>/dev/null | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n) || true
  if [ -z "$gpus" ] || [ -z "$known" ]; then
    echo -Dgpu_architectures=75
    return
  fi
  for gpu in $gpus; do
    nearest=$(awk -v gpu="${gpu/./}" '$1 >= 70 && $1 <= gpu + 0 { nearest = $1 } END { print nearest }' <<<"$known")
    if [ -z "$nearest" ]; then
      echo "This nvcc does not support the kernels on a GPU as old as compute capability $gpu," \
        "so the CPU is used in its place." >&2
      continue
    fi
    [ "$nearest" = "${gpu/./}" ] ||
      echo "This nvcc does not support a GPU of compute capability $gpu, so the driver will adapt the kernels" \
        "of sm_$nearest. If it cannot, the CPU is used." >&2
    architectures+=("$nearest")
  done
  if [ ${#architectures[@]} = 0 ]; then
    echo -Dcuda=disabled
  else
    echo "-Dgpu_architectures=$(printf '%s\n' "${architectures[@]}" | uniq | paste -sd,)"
  fi
}

# Sets up $build once, with any Meson options given. Only this machine's GPU gets machine code,
# which is several times quicker than building for all.
configure() {
  [ ! -e "$build/build.ninja" ] || return 0
  quietly meson setup "$build" "$root" "$(gpu_option)" "$@"
  sed -n '/^  Back ends/,/^$/p; /^  Frames on the GPU/,/^$/p' "$build/meson-logs/meson-log.txt" >&2
}

use_build() {
  export BUILD_DIR=$build GST_PLUGIN_PATH=$build/plugin${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
  export LD_LIBRARY_PATH=$build/kernels:$build/client${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

run_python() { "$python" "$@"; }

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pictures as decoders leave them, which is what the back ends' fastest paths are for. */

#pragma once

#include "picture.h"

/* One of the usual YUV formats, with a usual matrix; of @depth bits, unless that is 0. */
CuhistFormat draw_video_format (GRand *rand, uint32_t depth);
/* RGB, in planes or side by side, or Bayer. */
CuhistFormat draw_camera_format (GRand *rand);
/* Planes start at multiples of 16 bytes. Strides are the least such multiple, plus @padding. */
Picture *video_picture_new (
    GRand *rand, const CuhistFormat *format, uint32_t width, uint32_t height, uint32_t padding);

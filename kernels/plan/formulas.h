/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of formulas for derived channels. */

#pragma once

#include "formulas/chroma.h"
#include "formulas/difference.h"
#include "formulas/rgb.h"
#include "formulas/yuv.h"

/* Each one's kind of pass, the name of its file, and how many channels it derives. */
#define FORMULAS(ROW)          \
  ROW (PASS_RGB, rgb, 4)       \
  ROW (PASS_YUV, yuv, 3)       \
  ROW (PASS_CHROMA, chroma, 3) \
  ROW (PASS_DIFFERENCE, difference, 1)

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns part of a picture's row into lumas that are side by side, and back. */

#pragma once

#include "apply/equalize/mapping.h"

/* The most pixels that are taken at a time: few enough to stay in the first cache. */
#define SEGMENT_PIXELS 512

/* Pixels of one row. They are all inside the picture. */
typedef struct {
  uint32_t x, y, pixels;
} Segment;

void cuhist_read_lumas (const LumaPicture *picture, Segment segment, uint16_t *lumas);
/* Replaces those @lumas with @values, or puts the values in the mapping's output. */
void cuhist_write_lumas (
    const Mapping *mapping, Segment segment, const uint16_t *lumas, const uint16_t *values);

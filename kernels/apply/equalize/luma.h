/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads and replaces the luma of a picture's pixels, on the CPU and on the GPU. */

#pragma once

#include "plan/sample.h"

#define LUMA_WEIGHT_BITS 16
#define COLOR_GAIN_BITS 16

/* In all but the last, each pixel has a *slot* of its own, and those of a row are side by side. */
typedef enum {
  LUMA_IN_BYTES,
  LUMA_IN_WORDS, /* aligned, little-endian, 16 bits; the rest of a slot may be chroma */
  LUMA_IN_RGBX,  /* aligned, four bytes */
  LUMA_ANYWHERE,
} LumaLayout;

typedef struct {
  Reader readers[3]; /* from the picture's first row. Only RGB has more than one */
  uint32_t x;        /* its first column in those */
  uint32_t width, height;
  LumaLayout layout;
  Access access;
  bool is_rgb;
  uint32_t weights[3]; /* of red, green and blue */
  uint32_t black, white;
  /* A sample is the least of @top and what @mask leaves of its slot, after its shift. */
  uint32_t shifts[3], mask, top;
} LumaPicture;

PORTABLE uint32_t
at_most (uint32_t value, uint32_t most)
{
  return value < most ? value : most;
}

/* How far @code is above @floor; 0 if it is not. */
PORTABLE uint32_t
above (uint32_t code, uint32_t floor)
{
  return code - at_most (code, floor);
}

/* Codes outside the range count as its nearer end. */
PORTABLE uint32_t
from_black (const LumaPicture *picture, uint32_t code)
{
  return above (at_most (code, picture->white), picture->black);
}

PORTABLE uint32_t
slot_bytes_of (LumaLayout layout)
{
  return 1u << layout;
}

PORTABLE uint8_t *
locate_slot (const LumaPicture *picture, LumaLayout layout, uint32_t x, uint32_t y)
{
  const Reader *reader = &picture->readers[0];
  return (uint8_t *) reader->first_row + y * reader->row_bytes +
      (uint64_t) (picture->x + x) * slot_bytes_of (layout);
}

PORTABLE uint32_t
luma_of_colors (const LumaPicture *picture, const uint32_t colors[3])
{
  const uint32_t *weights = picture->weights;
  return (weights[0] * colors[0] + weights[1] * colors[1] + weights[2] * colors[2] +
             (1u << (LUMA_WEIGHT_BITS - 1))) >>
      LUMA_WEIGHT_BITS;
}

/* Scales the colours, whose luma is @from, so that it is @to. Black has no colour to scale, and is
 * lifted. With @narrow they are bytes. */
PORTABLE void
scale_colors (
    const LumaPicture *picture, uint32_t colors[3], uint32_t from, uint32_t to, bool narrow)
{
  const uint32_t black = picture->black, old = above (from, black), wanted = to - black,
                 divisor = old + (old == 0), dividend = (wanted << COLOR_GAIN_BITS) + divisor / 2;
  /* Below 2^24, a float's quotient has the same whole part, and processors have vectors of them. */
  const uint32_t quotient = narrow
      ? (uint32_t) (int32_t) ((float) (int32_t) dividend / (float) (int32_t) divisor)
      : dividend / divisor;
  const uint32_t is_black = -(uint32_t) (old == 0), half = 1u << (COLOR_GAIN_BITS - 1),
                 gain = (quotient & ~is_black) | (1u << COLOR_GAIN_BITS & is_black);
  for (int i = 0; i < 3; i++) {
    const uint32_t color = above (colors[i], black),
                   scaled = narrow
        ? (color * gain + half) >> COLOR_GAIN_BITS
        : (uint32_t) (((uint64_t) color * gain + half) >> COLOR_GAIN_BITS);
    colors[i] = at_most (black + scaled + (wanted & is_black), picture->white);
  }
}

PORTABLE void
colors_of_slot (const LumaPicture *picture, uint32_t slot, uint32_t colors[3])
{
  for (int i = 0; i < 3; i++)
    colors[i] = slot >> picture->shifts[i] & 255;
}

PORTABLE uint32_t
luma_of_slot (const LumaPicture *picture, LumaLayout layout, uint32_t slot)
{
  if (layout == LUMA_IN_BYTES)
    return slot;
  if (layout == LUMA_IN_WORDS)
    return at_most (slot >> picture->shifts[0] & picture->mask, picture->top);
  uint32_t colors[3];
  colors_of_slot (picture, slot, colors);
  return luma_of_colors (picture, colors);
}

/* Changes a slot's luma @from what it is @to another. */
PORTABLE uint32_t
slot_with_luma (
    const LumaPicture *picture, LumaLayout layout, uint32_t slot, uint32_t from, uint32_t to)
{
  if (layout == LUMA_IN_BYTES)
    return to;
  if (layout == LUMA_IN_WORDS)
    return (slot & ~(picture->mask << picture->shifts[0])) | to << picture->shifts[0];
  uint32_t colors[3];
  colors_of_slot (picture, slot, colors);
  scale_colors (picture, colors, from, to, true);
  for (int i = 0; i < 3; i++)
    slot = (slot & ~(255u << picture->shifts[i])) | colors[i] << picture->shifts[i];
  return slot;
}

PORTABLE void
read_colors (const LumaPicture *picture, Access access, uint32_t x, uint32_t y, uint32_t colors[3])
{
  for (int i = 0; i < 3; i++)
    colors[i] = (uint32_t) read_bits (&picture->readers[i], access, picture->x + x, y);
}

/* These two take any layout. */
PORTABLE uint32_t
read_luma (const LumaPicture *picture, Access access, uint32_t x, uint32_t y)
{
  if (!picture->is_rgb)
    return (uint32_t) read_bits (&picture->readers[0], access, picture->x + x, y);
  uint32_t colors[3];
  read_colors (picture, access, x, y, colors);
  return luma_of_colors (picture, colors);
}

PORTABLE void
write_luma (
    const LumaPicture *picture, Access access, uint32_t x, uint32_t y, uint32_t from, uint32_t to)
{
  if (!picture->is_rgb) {
    write_bits (&picture->readers[0], access, picture->x + x, y, to);
    return;
  }
  uint32_t colors[3];
  read_colors (picture, access, x, y, colors);
  scale_colors (picture, colors, from, to, access == ACCESS_BYTES);
  for (int i = 0; i < 3; i++)
    write_bits (&picture->readers[i], access, picture->x + x, y, colors[i]);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws the usual video formats, and aligned pictures in them. */

#include "video.h"

#include <string.h>

#define ALIGNMENT 16

static const struct {
  uint8_t depth, shift, log2_x, log2_y;
  uint8_t places[3][3]; /* each component's plane, word in its group, and words in a group */
} layouts[] = {
  { 8, 0, 1, 1, { { 0, 0, 1 }, { 1, 0, 2 }, { 1, 1, 2 } } },  /* NV12 */
  { 8, 0, 1, 1, { { 0, 0, 1 }, { 1, 1, 2 }, { 1, 0, 2 } } },  /* NV21 */
  { 8, 0, 1, 1, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },  /* I420 */
  { 8, 0, 1, 0, { { 0, 0, 1 }, { 1, 0, 2 }, { 1, 1, 2 } } },  /* NV16 */
  { 8, 0, 1, 0, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },  /* Y42B */
  { 8, 0, 1, 0, { { 0, 0, 2 }, { 0, 1, 4 }, { 0, 3, 4 } } },  /* YUY2 */
  { 8, 0, 0, 0, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },  /* Y444 */
  { 10, 6, 1, 1, { { 0, 0, 1 }, { 1, 0, 2 }, { 1, 1, 2 } } }, /* P010 */
  { 10, 0, 1, 1, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } }, /* I420_10LE */
  { 10, 0, 1, 0, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } }, /* I422_10LE */
  { 16, 0, 1, 1, { { 0, 0, 1 }, { 1, 0, 2 }, { 1, 1, 2 } } }, /* P016 */
};

CuhistFormat
draw_video_format (GRand *rand, uint32_t depth)
{
  /* NV12 is the one that matters most. */
  uint32_t n;
  do
    n = one_in (rand, 4) ? 0 : draw (rand, 0, G_N_ELEMENTS (layouts) - 1);
  while (depth && layouts[n].depth != depth);

  CuhistFormat format = { .n_components = 3, CUHIST_MODEL_YUV, 0.2126, 0.0722, !one_in (rand, 4) };
  if (one_in (rand, 3)) {
    format.kr = 0.299;
    format.kb = 0.114;
  }
  const uint8_t bytes = layouts[n].depth > 8 ? 2 : 1;
  const bool saturates = layouts[n].depth == 10 && layouts[n].shift == 0 && g_rand_boolean (rand);
  for (int i = 0; i < 3; i++) {
    const uint8_t *place = layouts[n].places[i];
    format.components[i] = (CuhistComponent){ place[2] * bytes, 1, place[0], .word_bytes = bytes,
      .depth = layouts[n].depth, .offset = { place[1] * bytes }, .shift = { layouts[n].shift },
      .log2_x = i ? layouts[n].log2_x : 0, .log2_y = i ? layouts[n].log2_y : 0,
      .saturates = saturates };
  }
  return format;
}

CuhistFormat
draw_camera_format (GRand *rand)
{
  /* The words from pixel to pixel; 1 is planar and 2 is Bayer. */
  const uint32_t period = draw (rand, 1, 4), lead = period == 4 && g_rand_boolean (rand),
                 turn = draw (rand, 0, 3);
  CuhistComponent word = { .group_samples = 1, .word_bytes = 1, .depth = 8 };
  if (g_rand_boolean (rand)) {
    word.word_bytes = 2;
    word.depth = one_in (rand, 6) ? 16 : draw (rand, 8, 12);
    word.big_endian = one_in (rand, 3);
    word.saturates = one_in (rand, 3);
    word.shift[0] = word.saturates || g_rand_boolean (rand) ? 0 : 16 - word.depth;
  }
  word.group_bytes = period * word.word_bytes;

  CuhistFormat format = { .n_components = period == 2 ? 4 : 3,
    period == 2 ? CUHIST_MODEL_NONE : CUHIST_MODEL_RGB,
    0.2126,
    0.0722,
    one_in (rand, 4) };
  for (uint32_t i = 0; i < format.n_components; i++) {
    CuhistComponent *c = &format.components[i];
    const uint32_t place = period == 2 ? i ^ turn : (turn == 3 ? 2 - i : (i + turn) % 3) + lead;
    *c = word;
    c->plane = period == 1 ? place : 0;
    c->offset[0] = place % period * word.word_bytes;
    c->mosaic = period == 2;
    c->log2_x = c->log2_y = c->mosaic;
    c->x_phase = c->mosaic ? place % 2 : 0;
    c->y_phase = c->mosaic ? place / 2 : 0;
    if (period == 4 && word.depth == 10 && !word.saturates)
      *c =
          (CuhistComponent){ 4, 1, .word_bytes = 4, .depth = 10, .shift = { (place - lead) * 10 } };
  }
  return format;
}

static void
align_plane (Picture *picture, uint32_t index, uint32_t padding)
{
  size_t row_bytes = 0, rows = 0;
  for (uint32_t i = 0; i < picture->format.n_components; i++) {
    const CuhistComponent *c = &picture->format.components[i];
    if (c->plane == index) {
      row_bytes = MAX (row_bytes, (size_t) picture->samples[i].columns * c->group_bytes);
      rows = c->mosaic ? picture->frame.height : picture->samples[i].rows;
    }
  }
  if (rows == 0 || picture->frame.planes[index].size == 0)
    return;
  CuhistPlane *plane = &picture->frame.planes[index];
  const size_t stride = (row_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + padding;
  uint8_t *bytes = memset (g_malloc (rows * stride), 0x5a, rows * stride);
  for (size_t y = 0; y < rows; y++)
    memcpy (bytes + y * stride, (const uint8_t *) plane->data + y * plane->stride,
        MIN (row_bytes, plane->size - y * plane->stride));
  g_free (picture->allocations[index]);
  picture->allocations[index] = bytes;
  picture->leads[index] = 0;
  *plane = (CuhistPlane){ bytes, stride, rows * stride };
}

Picture *
video_picture_new (
    GRand *rand, const CuhistFormat *format, uint32_t width, uint32_t height, uint32_t padding)
{
  Picture *picture =
      (g_rand_boolean (rand) ? picture_new : picture_new_smooth) (rand, format, width, height);
  for (uint32_t i = 0; i < CUHIST_MAX_PLANES; i++)
    align_plane (picture, i, padding);
  return picture;
}

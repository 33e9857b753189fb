/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frames that benchmarks run on. */

#include "frames.h"

#include <glib.h>

#include "targets.h"

#define FOOTAGE_WIDTH 1920
#define FOOTAGE_HEIGHT 1080
#define PITCH_ALIGNMENT 512

#define BYTE(plane, offset, step, x, y)                     \
  {                                                         \
    step, 1, plane, 0, 1, 8, false, { offset }, { 0 }, x, y \
  }
#define WORD(plane, offset, step, xy, depth)                                 \
  {                                                                          \
    step, 1, plane, 0, 2, depth, false, { offset }, { 16 - (depth) }, xy, xy \
  }

static const struct {
  const char *name;
  CuhistFormat format;
} formats[] = {
  { "NV12",
      { { BYTE (0, 0, 1, 0, 0), BYTE (1, 0, 2, 1, 1), BYTE (1, 1, 2, 1, 1) }, 3, CUHIST_MODEL_YUV,
          .limited_range = true } },
  { "I420",
      { { BYTE (0, 0, 1, 0, 0), BYTE (1, 0, 1, 1, 1), BYTE (2, 0, 1, 1, 1) }, 3, CUHIST_MODEL_YUV,
          .limited_range = true } },
  { "YUY2",
      { { BYTE (0, 0, 2, 0, 0), BYTE (0, 1, 4, 1, 0), BYTE (0, 3, 4, 1, 0) }, 3,
          CUHIST_MODEL_YUV } },
  { "RGBA",
      { { BYTE (0, 0, 4, 0, 0), BYTE (0, 1, 4, 0, 0), BYTE (0, 2, 4, 0, 0) }, 3,
          CUHIST_MODEL_RGB } },
  { "P010",
      { { WORD (0, 0, 2, 0, 10), WORD (1, 0, 4, 1, 10), WORD (1, 2, 4, 1, 10) }, 3,
          CUHIST_MODEL_YUV, .limited_range = true } },
  { "v210",
      { { { 16, 6, 0, 0, 4, 10, false, { 0, 4, 4, 8, 12, 12 }, { 10, 0, 20, 10, 0, 20 } },
            { 16, 3, 0, 0, 4, 10, false, { 0, 4, 8 }, { 0, 10, 20 }, 1 },
            { 16, 3, 0, 0, 4, 10, false, { 0, 8, 12 }, { 20, 0, 10 }, 1 } },
          3, CUHIST_MODEL_YUV } },
  { "GRAY8", { { BYTE (0, 0, 1, 0, 0) }, 1 } },
  { "GRAY16", { { WORD (0, 0, 2, 0, 16) }, 1 } },
};

static uint32_t
footage_sample (const CuhistFormat *format, uint32_t channel, uint32_t x, uint32_t y)
{
  static gchar *footage;
  const size_t luma_size = (size_t) FOOTAGE_WIDTH * FOOTAGE_HEIGHT;
  gsize size = 0;
  const char *path = footage ? NULL : g_getenv ("BENCH_FOOTAGE");
  if (!footage &&
      (!path || !g_file_get_contents (path, &footage, &size, NULL) || size < luma_size * 3 / 2))
    g_error ("BENCH_FOOTAGE must name a file with a 1920x1080 I420 frame");

  x %= FOOTAGE_WIDTH;
  y %= FOOTAGE_HEIGHT;
  const uint8_t *luma = (const uint8_t *) footage,
                *chroma = luma + luma_size + (size_t) y / 2 * (FOOTAGE_WIDTH / 2) + x / 2;
  const int yuv[] = { luma[y * FOOTAGE_WIDTH + x], chroma[0], chroma[luma_size / 4] };
  if (format->model != CUHIST_MODEL_RGB)
    return (uint32_t) yuv[channel];
  static const double from_chroma[3][2] = { { 0, 1.793 }, { -0.213, -0.533 }, { 2.112, 0 } };
  double value = 1.164 * (yuv[0] - 16) + from_chroma[channel][0] * (yuv[1] - 128) +
      from_chroma[channel][1] * (yuv[2] - 128);
  return (uint32_t) CLAMP (value, 0, 255);
}

static void
draw_channel (BenchFrame *frame, uint32_t channel)
{
  const CuhistComponent *c = &frame->format.components[channel];
  const CuhistPlane *plane = &frame->frame.planes[c->plane];
  const uint32_t columns = (uint32_t) frame->frame.width >> c->log2_x,
                 rows = frame->frame.height >> c->log2_y;
  const bool footage = g_str_equal (frame->content, "footage"),
             noise = g_str_equal (frame->content, "noise");
  const bool two_valued = g_str_equal (frame->content, "two-valued");
  uint16_t *sample = frame->samples[channel] = g_new (uint16_t, (size_t) columns * rows);
  uint64_t state = channel;

  for (uint32_t y = 0; y < rows; y++) {
    for (uint32_t x = 0; x < columns; x++) {
      state = state * UINT64_C (6364136223846793005) + UINT64_C (1442695040888963407);
      uint32_t random = (uint32_t) (state >> 40), low_bits = c->depth - 8u;
      uint32_t value =
          noise ? random % frame->codes : (two_valued && random % 2 ? 224u : 32u) << low_bits;
      if (footage)
        value = footage_sample (&frame->format, channel, x << c->log2_x, y << c->log2_y)
                << low_bits |
            (random & ((1u << low_bits) - 1));
      *sample++ = (uint16_t) value;

      const uint32_t k = x % c->group_samples;
      uint8_t *word = (uint8_t *) plane->data + y * plane->stride +
          (size_t) (x / c->group_samples) * c->group_bytes + c->offset[k];
      for (int i = 0; i < c->word_bytes; i++)
        word[i] |= (uint8_t) (value << c->shift[k] >> 8 * i);
    }
  }
}

BenchFrame *
bench_frame_new (
    const char *format, uint32_t width, uint32_t height, const char *content, bool pitched)
{
  BenchFrame *frame = g_new (BenchFrame, 1);
  *frame = (BenchFrame){ format, content, .frame = { .width = width, .height = height } };
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (g_str_equal (formats[i].name, format))
      frame->format = formats[i].format;
  }
  if (frame->format.n_components == 0)
    g_error ("no benchmark frames in %s", format);
  frame->codes = 1u << frame->format.components[0].depth;

  for (uint32_t i = 0; i < frame->format.n_components; i++) {
    const CuhistComponent *c = &frame->format.components[i];
    frame->row_bytes[c->plane] =
        (size_t) ((width >> c->log2_x) + c->group_samples - 1) / c->group_samples * c->group_bytes;
    frame->rows[c->plane] = height >> c->log2_y;
    frame->n_planes = c->plane + 1u;
  }
  const size_t pitch =
      (frame->row_bytes[0] + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  for (uint32_t i = 0; i < frame->n_planes; i++)
    frame->size += (pitched ? pitch : frame->row_bytes[i]) * frame->rows[i];
  uint8_t *next = frame->bytes = g_malloc0 (frame->size);
  for (uint32_t i = 0; i < frame->n_planes; i++) {
    const size_t stride = pitched ? pitch : frame->row_bytes[i];
    frame->frame.planes[i] = (CuhistPlane){ next, stride, stride * frame->rows[i] };
    next += stride * frame->rows[i];
  }
  for (uint32_t i = 0; i < frame->format.n_components; i++)
    draw_channel (frame, i);
  return frame;
}

void
bench_frame_free (BenchFrame *frame)
{
  for (int i = 0; i < 3; i++)
    g_free (frame->samples[i]);
  g_free (frame->bytes);
  g_free (frame);
}

CuhistFrame
bench_frame_on_device (const BenchFrame *frame, const uint8_t *bytes)
{
  CuhistFrame copy = frame->frame;
  copy.on_device = true;
  for (uint32_t i = 0; i < frame->n_planes; i++)
    copy.planes[i].data = bytes + ((const uint8_t *) copy.planes[i].data - frame->bytes);
  return copy;
}

CuhistRect *
bench_frame_regions (const BenchFrame *frame, const char *layout, uint32_t *n)
{
  const uint32_t width = (uint32_t) frame->frame.width, height = frame->frame.height;
  const bool grid = g_str_equal (layout, "grid"), boxes = g_str_has_prefix (layout, "regions");
  *n = grid ? 16 * 9 : !boxes ? 1 : g_str_equal (layout, "regions") ? 100 : 1000;
  CuhistRect *regions = g_new (CuhistRect, *n);
  for (uint32_t i = 0; i < *n; i++) {
    if (grid)
      regions[i] = (CuhistRect){ (int) (i % 16 * width / 16), (int) (i / 16 * height / 9),
        width / 16, height / 9 };
    else if (boxes)
      regions[i] = (CuhistRect){ (int) (i * 1234 % (width - 130)) | 1,
        (int) (i * 778 % (height - 130)) | 1, 128, 128 };
    else
      regions[i] = (CuhistRect){ 0, 0, width, height };
  }
  return regions;
}

CuhistPlan *
bench_frame_plan (const BenchFrame *frame, uint32_t bins)
{
  const CuhistChannel channels[] = { { .component = 0, .bins = bins },
    { .component = 1, .bins = bins }, { .component = 2, .bins = bins } };
  CuhistError error;
  CuhistPlan *plan = cuhist_plan_new (&frame->format, channels, frame->format.n_components, &error);
  assert_succeeds (plan, error);
  return plan;
}

void
bench_frame_count (
    const BenchFrame *frame, uint32_t channel, CuhistRect region, uint32_t bins, uint64_t *counts)
{
  const CuhistComponent *c = &frame->format.components[channel];
  const uint32_t columns = (uint32_t) frame->frame.width >> c->log2_x;
  uint32_t shift = 0;
  while (bins << shift < frame->codes)
    shift++;
  for (uint32_t y = (region.y + c->log2_y) >> c->log2_y; y << c->log2_y < region.y + region.height;
       y++) {
    for (uint32_t x = (region.x + c->log2_x) >> c->log2_x; x << c->log2_x < region.x + region.width;
         x++)
      counts[frame->samples[channel][(size_t) y * columns + x] >> shift]++;
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out the paints of each sample of a panel. */

#include "encoding.h"

#include "base/common.h"
#include "plan/format.h"

typedef struct {
  const CuhistComponent *component;
  const float *weights; /* see cuhist_format_encoding () */
} Encoder;

static uint32_t
encode (const Encoder *encoder, Color color)
{
  const float code = encoder->weights[0] * color.r + encoder->weights[1] * color.g +
      encoder->weights[2] * color.b + encoder->weights[3] + 0.5f;
  return MIN ((uint32_t) MAX (code, 0), (1u << encoder->component->depth) - 1);
}

/* Of the pixels that share the sample that stands at (@x, @y). Those past the edge repeat it. */
static Color
mean_color (
    const CuhistComponent *c, const uint32_t *image, CuhistRect area, uint32_t x, uint32_t y)
{
  const uint32_t across = 1u << c->log2_x, down = 1u << c->log2_y;
  Color mean = { 0 };
  for (size_t row = y; row < y + down; row++) {
    for (size_t column = x; column < x + across; column++) {
      const size_t index = MIN (row, area.height - 1) * area.width + MIN (column, area.width - 1);
      mean = add_color (mean, unpack_color (image[index]), 1.0f / (float) (across * down));
    }
  }
  return mean;
}

static void
encode_images (const Encoder *encoder, const CuhistPanel *given, Paint *paints)
{
  const CuhistComponent *c = encoder->component;
  for (uint32_t y = 0; y < given->area.height; y += 1u << c->log2_y) {
    for (uint32_t x = 0; x < given->area.width; x += 1u << c->log2_x)
      *paints++ = encode (encoder, mean_color (c, given->ground, given->area, x, y)) |
          encode (encoder, mean_color (c, given->ink, given->area, x, y)) << 16;
  }
}

void
cuhist_encode_panel (
    const CuhistFormat *format, const Panel *panel, const CuhistPanel *given, Paint *paints)
{
  float encoding[CUHIST_MAX_COMPONENTS][4];
  cuhist_format_encoding (format, encoding);
  for (uint32_t i = 0; i < format->n_components; i++) {
    const Encoder encoder = { &format->components[i], encoding[i] };
    const Coat coat = panel->coats[i];
    if (!panel->shows_picture)
      encode_images (&encoder, given, paints + coat.first_paint);
    for (uint32_t cell = 0; panel->shows_picture && cell < coat.stride; cell++)
      paints[coat.first_paint + cell] = encode (&encoder, unpack_color (given->ink[cell]));
  }
}

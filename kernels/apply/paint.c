/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a painting, and paints frames that are in host memory. */

#include "paint.h"

#include "base/common.h"
#include "plan/format.h"
#include "request/frame.h"

bool
cuhist_find_cell (const CuhistFormat *format, uint32_t *width, uint32_t *height, CuhistError *error)
{
  const CuhistComponent *components = format->components;
  const char *lack = format->n_components == 1 ? NULL : cuhist_format_lacks_color (format);
  if (lack)
    return INVALID (error, "the format cannot be painted on: %s", lack);

  *width = *height = 1;
  for (const CuhistComponent *c = components; c < components + format->n_components; c++) {
    if (c->type != CUHIST_TYPE_UNSIGNED || !has_codes (c) || c->word_bytes > 4 || c->mosaic ||
        c->x_phase || c->y_phase)
      return INVALID (error,
          "the format cannot be painted on: its samples must be unsigned, of up to 16 bits, with "
          "no mosaic");
    for (const uint32_t step = *width; *width % (c->group_samples << c->log2_x);)
      *width += step;
    *height = MAX (*height, 1u << c->log2_y);
  }
  if (*width * *height > MAX_CELL_PIXELS)
    return INVALID (error, "the format cannot be painted on: more than %d pixels share their bytes",
        MAX_CELL_PIXELS);
  return true;
}

static bool
check_painting (const CuhistPainting *painting, CuhistError *error)
{
  if (!CHECK_RESERVED (painting, CuhistPainting, error))
    return false;
  if (painting->frame.width > CUHIST_MAX_SIZE)
    return INVALID (error, "a frame to paint on must be at most %d wide", CUHIST_MAX_SIZE);
  if (!(painting->transparency >= 0 && painting->transparency <= 1 && painting->dimming >= 0 &&
          painting->dimming <= 1))
    return INVALID (error, "transparency=%g, dimming=%g: must be 0 to 1", painting->transparency,
        painting->dimming);
  for (const CuhistLayer *layer = painting->layers; layer < painting->layers + CUHIST_MAX_LAYERS;
       layer++) {
    if (layer->pixels &&
        (!layer->width || !layer->height ||
            MAX (MAX (layer->width, layer->height), MAX (layer->area.width, layer->area.height)) >
                CUHIST_MAX_SIZE))
      return INVALID (error, "a layer and its area must be 1 to %d wide and high", CUHIST_MAX_SIZE);
  }
  return true;
}

bool
cuhist_painter_init (Painter *painter, const CuhistPainting *painting, CuhistError *error)
{
  CuhistFormat format = *painting->format;
  CuhistFrame frame = painting->frame;
  const Box area = cuhist_frame_clip (&frame, &painting->area);
  *painter = (Painter){
    .n_components = format.n_components,
    .false_colors = painting->false_colors,
    .opacity = 1 - painting->transparency,
    .brightness = 1 - painting->dimming,
    .width = (uint32_t) frame.width,
    .height = frame.height,
    .x0 = area.x0,
    .x1 = area.x1,
    .y0 = area.y0,
    .y1 = area.y1,
  };
  if (!check_painting (painting, error) || !cuhist_format_resolve (&format, error) ||
      !cuhist_find_cell (&format, &painter->cell_width, &painter->cell_height, error) ||
      !cuhist_frame_trim (&frame, &format, error))
    return false;
  if (area.x0 == area.x1 || area.y0 == area.y1)
    return true;

  memcpy (painter->layers, painting->layers, sizeof painter->layers);
  cuhist_format_encoding (&format, painter->encoding);
  if (format.n_components > 1)
    painter->sampler.matrix = cuhist_format_matrix (&format);
  for (uint32_t i = 0; i < format.n_components; i++)
    painter->sampler.current[i] = cuhist_frame_reader (frame.planes, &format.components[i]);
  painter->columns =
      (uint32_t) divide_up (area.x1, painter->cell_width) - area.x0 / painter->cell_width;
  painter->rows =
      (uint32_t) divide_up (area.y1, painter->cell_height) - area.y0 / painter->cell_height;
  return true;
}

void
cuhist_paint_on_host (const Painter *painter)
{
  /* Stores to the frame may alias anything but a copy. */
  const Painter copy = *painter;
  for (uint32_t row = 0; row < copy.rows; row++) {
    for (uint32_t column = 0; column < copy.columns; column++)
      paint_cell (&copy, column, row);
  }
}

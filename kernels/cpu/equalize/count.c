/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts a tile into patches: in place where the frame has its lumas side by side, and else copied.
 */

#include "count.h"

#include "cpu/tiles.h"
#include "rows.h"

static bool
lies_side_by_side (const LumaPicture *picture)
{
  return picture->layout == LUMA_IN_BYTES ||
      (picture->layout == LUMA_IN_WORDS && picture->shifts[0] == 0 &&
          picture->mask == picture->top && picture->top > UINT8_MAX);
}

/* Asks for the rows below those that are being counted, if there are slots to find them by. */
static Lookahead
look_below (const LumaPicture *picture, Box strip)
{
  if (picture->layout == LUMA_ANYWHERE)
    return (Lookahead){ 0 };
  const size_t row_bytes = picture->readers[0].row_bytes;
  return (Lookahead){ (uintptr_t) locate_slot (picture, picture->layout, 0, 0) +
        (size_t) strip.x0 * slot_bytes_of (picture->layout) + strip.y1 * row_bytes,
    TILE_ROWS, row_bytes, (size_t) TILE_COLUMNS * slot_bytes_of (picture->layout) };
}

static void
count_in_place (const LumaPicture *picture, Box strip, Counters *counters)
{
  const Patch patch = { locate_slot (picture, picture->layout, strip.x0, strip.y0),
    picture->readers[0].row_bytes, strip.x1 - strip.x0, strip.y1 - strip.y0,
    picture->layout == LUMA_IN_WORDS };
  Lookahead lookahead = look_below (picture, strip);
  cuhist_count_patch (&patch, &lookahead, counters);
}

/* Any of the pixels may be past the picture. */
static void
read_mirrored (const LumaPicture *picture, Segment segment, uint16_t *lumas)
{
  const uint32_t y = mirrored (segment.y, picture->height),
                 inside = at_most (above (picture->width, segment.x), segment.pixels);
  if (inside > 0)
    cuhist_read_lumas (picture, (Segment){ segment.x, y, inside }, lumas);
  for (uint32_t i = inside; i < segment.pixels; i++)
    lumas[i] =
        (uint16_t) read_luma (picture, ACCESS_ANY, mirrored (segment.x + i, picture->width), y);
}

static void
count_copies (const LumaPicture *picture, Box strip, Counters *counters)
{
  _Alignas(32) uint16_t lumas[TILE_ROWS][SEGMENT_PIXELS];
  Lookahead lookahead = look_below (picture, strip);
  for (uint32_t x = strip.x0; x < strip.x1; x += SEGMENT_PIXELS) {
    const Patch patch = { (const uint8_t *) lumas, sizeof lumas[0],
      MIN (strip.x1 - x, SEGMENT_PIXELS), strip.y1 - strip.y0, true };
    for (uint32_t row = 0; row < patch.rows; row++)
      read_mirrored (picture, (Segment){ x, strip.y0 + row, patch.columns }, lumas[row]);
    cuhist_count_patch (&patch, &lookahead, counters);
  }
}

static void
count_strip (const LumaPicture *picture, Box strip, Counters *counters)
{
  if (lies_side_by_side (picture) && strip.y1 <= picture->height && strip.x0 < picture->width) {
    const uint32_t end = MIN (strip.x1, picture->width);
    count_in_place (picture, (Box){ strip.x0, end, strip.y0, strip.y1 }, counters);
    strip.x0 = end;
  }
  count_copies (picture, strip, counters);
}

void
cuhist_count_tile (
    const Mapping *mapping, uint32_t tile, uint32_t band, uint32_t n_bands, Counters *counters)
{
  const uint32_t width = mapping->across.tile_pixels, height = mapping->down.tile_pixels,
                 left = tile % mapping->across.tiles * width,
                 top = tile / mapping->across.tiles * height,
                 end = top + height * (band + 1) / n_bands;
  cuhist_counters_start (counters, mapping->rules.samples / n_bands);
  for (uint32_t y = top + height * band / n_bands; y < end; y += TILE_ROWS)
    count_strip (
        &mapping->picture, (Box){ left, left + width, y, MIN (y + TILE_ROWS, end) }, counters);
  cuhist_counters_fold (counters);
}

static void
move_tallies (uint32_t *tallies, uint32_t first, uint32_t end, uint32_t to)
{
  for (uint32_t code = first; code < end; code++) {
    tallies[to] += tallies[code];
    tallies[code] = 0;
  }
}

void
cuhist_clamp_counters (const LumaPicture *picture, Counters *counters)
{
  const CodeRange range = counters->occupied;
  move_tallies (counters->lanes, range.first, MIN (range.end, picture->black), picture->black);
  move_tallies (counters->lanes, MAX (range.first, picture->white + 1), range.end, picture->white);
  counters->occupied = (CodeRange){ picture->black + from_black (picture, range.first),
    picture->black + from_black (picture, range.end - 1) + 1 };
}

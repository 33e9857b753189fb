/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A mapping: all that a back end needs to equalise one frame. */

#pragma once

#include "curve.h"
#include "steadying.h"
#include "tiles.h"

typedef struct {
  LumaPicture picture;
  uint8_t *output; /* a plane of bytes; NULL: the picture itself */
  uint64_t output_stride;
  TileAxis across, down;
  uint32_t codes; /* in each table */
  CurveRules rules;
  bool smooths, is_first;
  uint32_t pace; /* the share of the way to this frame's tables that the steadied ones go */

  /* The back end's memory. Tallies and steadied tables are numbered from black. */
  uint32_t *tallies; /* only on the GPU; zero between frames */
  uint32_t *steadied, *last_steadied;
  uint16_t *tables;
  Continuity *continuity;
} Mapping;

PORTABLE uint32_t
n_tiles_of (const Mapping *mapping)
{
  return mapping->across.tiles * mapping->down.tiles;
}

/* Once the continuity has been followed. */
PORTABLE Steadying
steadying_of (const Mapping *mapping, uint32_t tile)
{
  const uint64_t start = (uint64_t) tile * mapping->codes;
  const CurveRules *rules = &mapping->rules;
  /* The other modes undo a fade in any case. */
  const int32_t dimming = rules->mode == CUHIST_EQUALIZE_CLAHE ? mapping->continuity->dimming : 0;
  const Steadying steadying = { mapping->last_steadied + start, mapping->steadied + start,
    rules->n_codes, mapping->continuity->is_cut ? 1u << PACE_BITS : mapping->pace,
    mapping->continuity->drift, dimming, rules->output_black << STEADY_BITS,
    (rules->output_black + rules->output_span) << STEADY_BITS };
  return steadying;
}

PORTABLE const uint16_t *
table_of_corner (const Mapping *mapping, uint32_t bay_x, uint32_t bay_y, uint32_t corner)
{
  const uint32_t tile = tile_of_bay (&mapping->down, bay_y, corner / 2) * mapping->across.tiles +
      tile_of_bay (&mapping->across, bay_x, corner % 2);
  return mapping->tables + (uint64_t) tile * mapping->codes;
}

/* Takes any layout. */
PORTABLE void
map_pixel (const Mapping *mapping, uint32_t x, uint32_t y)
{
  const LumaPicture *picture = &mapping->picture;
  const uint32_t luma = read_luma (picture, picture->access, x, y),
                 across = position_of (&mapping->across, x), down = position_of (&mapping->down, y);
  uint32_t corners[4];
  for (uint32_t i = 0; i < 4; i++)
    corners[i] = table_of_corner (mapping, bay_of (across), bay_of (down), i)[luma];
  const uint32_t value =
      blend_corners (corners, weight_at (across, ACROSS_BITS), weight_at (down, POSITION_BITS));
  if (mapping->output)
    mapping->output[y * mapping->output_stride + x] = (uint8_t) value;
  else
    write_luma (picture, picture->access, x, y, luma, value);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Does on the CPU what the equaliser's kernels are asked for, block by block. */

#include "equalizers.h"

#include <glib.h>

static void
assert_is_vector (const LumaPicture *picture, uint32_t x, uint32_t y, uint32_t pixels)
{
  g_assert_cmpuint ((uintptr_t) locate_slot (picture, picture->layout, x, y) % VECTOR_BYTES, ==, 0);
  g_assert_cmpuint (pixels, ==, VECTOR_BYTES / slot_bytes_of (picture->layout));
  g_assert_true (x + pixels <= picture->width && y < picture->height);
}

static void
count_luma (const MappingLaunch *launch, const CountedPiece *piece, uint32_t luma)
{
  const Mapping *mapping = &launch->mapping;
  if (luma - piece->first_code < launch->counting.window_codes)
    mapping->tallies[piece->tile * mapping->codes + from_black (&mapping->picture, luma)]++;
}

static void
count_piece (const MappingLaunch *launch, CountedPiece piece)
{
  const LumaPicture *picture = &launch->mapping.picture;
  const uint32_t pixels = launch->vectors.pixels, rows = piece.area.y1 - piece.area.y0;
  for (uint32_t i = 0; i < piece.vectors * rows; i++) {
    const uint32_t x = piece.vector_x + i % piece.vectors * pixels,
                   y = mirrored (piece.area.y0 + i / piece.vectors, picture->height);
    assert_is_vector (picture, x, y, pixels);
    for (uint32_t k = 0; k < pixels; k++)
      count_luma (launch, &piece, read_luma (picture, picture->access, x + k, y));
  }
  for (uint32_t i = 0; i < piece.loose * rows; i++)
    count_luma (launch, &piece, read_loose_luma (picture, &piece, i));
}

static void
build_table (const Mapping *mapping, size_t tile)
{
  const CurveRules *rules = &mapping->rules;
  const size_t start = tile * mapping->codes;
  uint32_t *sums = mapping->tallies + start, total = 0;
  TileSurvey survey = blank_survey ();
  for (uint32_t code = 0; code < mapping->codes; code++)
    survey_tally (&survey, sums[code]);
  const uint32_t cap = cap_of (rules, &survey);
  for (uint32_t code = 0; code < mapping->codes; code++) {
    sums[code] = total += at_most (sums[code], cap);
    survey_sum (&survey, rules, total);
  }
  const Curve curve = curve_of (rules, &survey, total);
  const Steadying steadying = mapping->smooths ? steadying_of (mapping, tile) : (Steadying){ 0 };
  uint16_t *table = mapping->tables + start, *values = table + mapping->picture.black;
  for (uint32_t code = 0; code < rules->n_codes; code++) {
    uint32_t value = value_on_curve (rules, &curve, code, sums[code]);
    if (mapping->smooths)
      value = steady_value (&steadying, code, value);
    values[code] = (uint16_t) weaken_value (rules, code, value);
  }
  for (uint32_t code = 0; code < mapping->codes; code++)
    table[code] = values[from_black (&mapping->picture, code)];
  memset (sums, 0, mapping->codes * sizeof *sums);
}

static void
map_piece (const MappingLaunch *launch, MappedPiece piece)
{
  const Mapping *mapping = &launch->mapping;
  const uint32_t pixels = launch->vectors.pixels;
  for (uint32_t y = piece.area.y0; y < piece.area.y1; y++) {
    g_assert_cmpuint (bay_of (position_of (&mapping->down, y)), ==, piece.bay_y);
    for (uint32_t x = piece.area.x0; x < piece.area.x1; x += pixels) {
      assert_is_vector (&mapping->picture, x, y, pixels);
      for (uint32_t k = 0; k < pixels; k++)
        map_pixel (mapping, x + k, y);
    }
  }
}

static void
act_out_block (const char *step, const MappingLaunch *launch, unsigned block)
{
  const Mapping *mapping = &launch->mapping;
  if (g_str_equal (step, "count_tiles") && mapping->smooths && block == 0) {
    follow_continuity_alone (
        mapping->continuity, &mapping->picture, mapping->is_first, mapping->pace);
  } else if (g_str_equal (step, "count_tiles")) {
    count_piece (launch, counted_piece (launch, block - mapping->smooths));
  } else if (g_str_equal (step, "build_tables")) {
    build_table (mapping, block);
  } else if (g_str_equal (step, "map_groups")) {
    for (uint32_t thread = 0; thread < MAP_THREADS; thread++)
      map_group (launch, block * MAP_THREADS + thread);
  } else {
    map_piece (launch, mapped_piece (launch, block));
  }
}

void
standin_equalize (const char *step, const MappingLaunch *launch, unsigned blocks)
{
  for (unsigned block = 0; block < blocks; block++)
    act_out_block (step, launch, block);
}

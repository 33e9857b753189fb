/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The samples that a channel has in a region, from the pictures' values and the formulas. */

#pragma once

#include "survey.h"

typedef struct {
  const Picture *picture, *previous; /* NULL @previous: there are no differences */
  CuhistRect rect;
  CuhistField field;
  uint32_t step_x, step_y;
  const CuhistShape *shape; /* a figure, or NULL */
} Selection;

/* A conversion may round either way where its formula is within 0.01 of a half. */
bool may_round_either_way (const Survey *survey, uint32_t channel);
/* Appends the lowest value that each sample may have to @lows, and the highest to @highs. */
void select_samples (const Survey *survey, uint32_t channel, const Selection *selection,
    GArray *lows, GArray *highs);
/* The same for the mean of each cell of @region's thumbnail; nothing if it has no samples. Those
 * outside the shape are NaN, here and below. */
void select_cells (const Survey *survey, const CuhistRegion *region, const Selection *selection,
    GArray *lows, GArray *highs);
/* The same for the red, green and blue of each of its swatches. */
void select_swatches (const Survey *survey, const CuhistRegion *region, const Selection *selection,
    GArray *lows, GArray *highs);
/* Adds to the @counts of a joint channel each sample whose cell is sure. Returns how many are not.
 */
uint64_t count_cells (const Survey *survey, const CuhistChannel *axes, uint32_t n_axes,
    const Selection *selection, uint64_t *counts);

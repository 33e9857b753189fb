/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What an equaliser should make of a picture: worked out from the definitions, in doubles. */

#pragma once

#include "picture.h"

/* The tables of one frame, with a value for each code from black to white. */
typedef struct {
  uint32_t n_values;     /* in all */
  double cells[16 * 16]; /* of its thumbnail */
  double recent_step, hidden_drift;
  double values[];
} Ideal;

/* @params has no zero that stands for a default. To g_free (). */
Ideal *ideal_new (const CuhistEqualizerParams *params, const Picture *picture);
/* Makes @ideal what smoothing leaves of it, @interval seconds after @last. A cut leaves it
 * as it is. */
void ideal_steady (
    Ideal *ideal, const Ideal *last, const CuhistEqualizerParams *params, double interval);
/* NULL if @after is @before as @ideal maps it, but for rounding; else how not, to g_free ().
 * @output is the plane of bytes, if there is one, with no padding. */
char *ideal_compare (const Ideal *ideal, const CuhistEqualizerParams *params, const Picture *before,
    const Picture *after, const uint8_t *output);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a format, and derives its colour matrix. */

#pragma once

#include "sample.h"

/* Replaces the zeros that stand for defaults. */
bool cuhist_format_resolve (CuhistFormat *format, CuhistError *error);

/* NULL, or why colour cannot be derived from @format. */
const char *cuhist_format_lacks_color (const CuhistFormat *format);

ColorMatrix cuhist_format_matrix (const CuhistFormat *format);

/* The stored codes of red, green and blue from 0 to 1, as weights and then the code of black. */
void cuhist_format_encoding (const CuhistFormat *format, float encoding[CUHIST_MAX_COMPONENTS][4]);

/* Whether each of the component's values can have a tally of its own. */
static inline bool
has_codes (const CuhistComponent *component)
{
  return component->type != CUHIST_TYPE_FLOAT && component->depth <= 16;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Random shapes, whose pixels are also worked out plainly, one by one. */

#pragma once

#include "picture.h"

/* For a frame of this size. */
const CuhistShape *figure_new (GRand *rand, uint32_t width, uint32_t height);
/* Of one from figure_new (), or of NULL, which has every pixel. */
bool figure_has (const CuhistShape *shape, uint32_t x, uint32_t y);
/* The same for the pixel that a sample of @c stands at. */
bool figure_has_sample (const CuhistShape *shape, const CuhistComponent *c, uint32_t x, uint32_t y);
void figures_free (void);

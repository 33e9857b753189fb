/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The edges of even bins, placed in exact arithmetic. */

#pragma once

#include <stdint.h>

/* Sets each of the @bins + 1 @edges to the least double at or above the true edge of even bins.
 * Comparing a sample with them then gives the bin that exact arithmetic would. */
void cuhist_even_edges (double lower, double upper, uint32_t bins, double *edges);

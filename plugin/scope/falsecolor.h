/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The bands of luma that false colour marks. Other levels are shown in grey. */

#pragma once

#include "view.h"

typedef struct {
  gdouble from, to; /* levels */
  guint32 color;
  const char *label;
} Band;

#define N_BANDS 6
extern const Band false_color_bands[N_BANDS];

/* Fills the engine's table for luma of @depth bits. */
void false_color_table (const Lane *luma, guint depth, guint32 table[CUHIST_FALSE_COLORS]);

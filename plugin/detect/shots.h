/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A stream's last pictures, and the cuts among them. */

#pragma once

#include "cells.h"
#include "signal/times.h"

#define KEPT_PICTURES 64

typedef struct {
  Times times;
  gfloat step; /* the mean change from the picture before; 0 once it is known as a flash or a cut */
  gboolean begins_shot;
} Entry;

/* Pictures are numbered from 0. Set the first three fields, and zero the rest. */
typedef struct {
  gfloat threshold, level; /* the rule's */
  gfloat least_contrast;   /* a picture with less is taken to have this much */
  gint64 n_pictures, last_judged;
  Entry entries[KEPT_PICTURES];
  Cells pictures[KEPT_PICTURES];
} Shots;

/* Fill these cells, and then call shots_add (). */
Cells *shots_next_picture (Shots *shots);
void shots_add (Shots *shots, const Times *times);

/* Judges the pictures that have waited long enough, or all of them if the stream @has_ended. It
 * stops at a cut, gives its novelty and sets @begins. Otherwise it gives 0. */
gdouble shots_find_cut (Shots *shots, gboolean has_ended, Times *begins);

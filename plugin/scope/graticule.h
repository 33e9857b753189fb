/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The parts of a panel that do not move: its ground, with lines, targets and labels, and its ink.
 */

#pragma once

#include "canvas.h"

#define GROUND 0x0a0b0d
#define FAINT_LINE 0x2c2a22
#define LINE 0x5a5238
#define LEGAL_LINE 0xb08a2c
#define TEXT 0xc0a868

/* Each draws over plain ground. */
void draw_level_graticule (Canvas *ground, Canvas *ink);
void draw_vector_graticule (Canvas *ground, Canvas *ink);
void draw_false_color_legend (Canvas *ground);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of a scope that does not move: its ground, lines, targets and labels. */

#pragma once

#include <cairo.h>

#include "view.h"

/* An ARGB image of the whole panel, or NULL if Cairo cannot make one. */
cairo_surface_t *graticule_draw (const View *view);

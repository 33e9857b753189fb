/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands a scope's views to the engine. */

#pragma once

#include "view.h"

/* Draws the graticules, which the engine then keeps in the frames' own codes. */
CuhistScope *build_panels (
    const View *views, guint n_views, CuhistEngine *engine, CuhistError *error);

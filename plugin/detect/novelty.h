/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How much of two pictures is new, once motion and light are allowed for. */

#pragma once

#include "cells.h"

/* From 0, for one scene, to 1, for two unrelated ones or a flat picture. @noise is a cell's
 * deviation, and is above 0. This is a motion search: keep it for the few frames that need one. */
gfloat novelty_between (const Cells *a, const Cells *b, gfloat noise);

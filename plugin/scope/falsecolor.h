/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* False colour marks bands of luma, and shows other levels in grey. */

#pragma once

#include "view.h"

/* A colour for each cell of the view's axis. */
guint32 *false_colors (const View *view);

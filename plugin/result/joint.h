/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Joint channels, as the settings name them. */

#pragma once

#include <glib.h>

#include "cuhist.h"

#define JOINT_SIGN "+"

/* Sets @names, which starts as CUHIST_MAX_AXES + 1 NULLs, to those of the @valid ones in @text. */
gboolean joint_read_names (const char *where, const char *text, const char *const *valid,
    const char **names, GError **error);
/* It passes any @channel that is not joint. */
gboolean joint_check_cells (
    const CuhistFormat *format, const CuhistChannel *channel, GError **error);

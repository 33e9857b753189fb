/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The columns for exposure, metering, white balance and light level. */

#pragma once

#include "columnlist.h"

/* Adds those whose channels the list finds: all, or with a @field only its like. */
void add_measure_columns (ColumnList *list, const char *field);
/* These are of the frame. It adds none without metering. */
void add_metered_columns (ColumnList *list);

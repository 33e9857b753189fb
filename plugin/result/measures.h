/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The columns for exposure, white balance and light level. */

#pragma once

#include "columnlist.h"

/* Each is added only if the channels that it needs are shown. */
void add_measure_columns (ColumnList *list);

/* The one whose largest value over frames is MaxFALL. */
#define MEAN_NITS "light-mean-nits"

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One field of every region, packed for numpy and the like. */

#pragma once

#include "result/result.h"

/* Little-endian doubles, with NaN for null; counts are uint64. NULL if @result has no such field,
 * or it is text. */
GBytes *pack_column (const Result *result, const char *name);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes thumbnails on the CPU. */

#pragma once

#include "reduce/result.h"
#include "request/work.h"

/* Adds each of @work's thumbnails to the result of its input. */
bool cuhist_make_thumbnails (const Work *work, CuhistResult **results, CuhistError *error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Builds the table of one tile. */

#pragma once

#include "apply/equalize/mapping.h"
#include "cpu/counters.h"

/* @counters are the tile's, folded and clamped. They come back empty. */
void cuhist_build_table (const Mapping *mapping, uint32_t tile, Counters *counters);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the luma of an equaliser's tiles. */

#pragma once

#include "apply/equalize/mapping.h"
#include "cpu/counters.h"

/* Counts part @band of the tile's @n_bands into empty @counters, and folds them. */
void cuhist_count_tile (
    const Mapping *mapping, uint32_t tile, uint32_t band, uint32_t n_bands, Counters *counters);
/* Moves what folded @counters have outside the picture's range onto its ends. */
void cuhist_clamp_counters (const LumaPicture *picture, Counters *counters);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Maps a picture through its tables. */

#pragma once

#include "apply/equalize/mapping.h"

/* Part @band of the picture's @n_bands. */
void cuhist_map_band (const Mapping *mapping, uint32_t band, uint32_t n_bands);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Equalises a frame on the CPU. */

#pragma once

#include "apply/equalize/equalizer.h"
#include "cpu/team.h"

/* The team's room is all zeros between frames. */
bool cuhist_equalize_on_cpu (
    CuhistEqualizer *equalizer, Mapping *mapping, const Team *team, CuhistError *error);

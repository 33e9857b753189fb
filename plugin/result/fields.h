/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which channels a field is worked out from, by its name. */

#pragma once

#include "channels.h"

#define EXPOSURE_PREFIX "exposure-"
#define WHITE_BALANCE_PREFIX "white-balance-"
#define METERED_PREFIX "metered-"
#define LIGHT_PREFIX "light-"
/* Their largest values over frames are MaxCLL and MaxFALL. */
#define MAX_NITS LIGHT_PREFIX "max-nits"
#define MEAN_NITS LIGHT_PREFIX "mean-nits"

/* The name of the channel whose own field it is, such as y for y-mean; or NULL. */
const char *channel_of_field (const char *field);
/* That light levels are read from; NULL unless it is PQ or HLG. */
const char *light_channel_name (const Signal *signal);

/* @needs, and all that those for fields and for declared light come to under @signal. */
Needs *needs_spelled_out (const Needs *needs, const Signal *signal);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills in a counting kernel's argument from a schedule. @planes are where the device finds the
 * frame. The destination and the scratch addresses are the caller's to set. */

#pragma once

#include "schedule.h"

void cuhist_describe_portions (Launch *launch, const Schedule *schedule, const Work *work,
    const CuhistPlane *planes, const History *history);
void cuhist_describe_stripes (StripeLaunch *launch, const Schedule *schedule, const Work *work,
    const CuhistPlane *planes, const Destination *destination);

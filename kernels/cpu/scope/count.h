/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts a scope's traces on the CPU. */

#pragma once

#include "apply/scope.h"
#include "cpu/team.h"

/* Adds the picture to the scope's counts. After a failure they are as they were. */
bool cuhist_count_traces (
    CuhistScope *scope, const Picture *picture, const Team *team, CuhistError *error);

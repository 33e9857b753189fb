/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws a scope on the CPU. */

#pragma once

#include "apply/scope.h"
#include "cpu/team.h"

bool cuhist_draw_on_cpu (const Drawing *drawing, const Team *team, CuhistError *error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scopes' kernels, acted out. */

#pragma once

#include "cuda/scope/launch.h"

void standin_count_traces (const CountLaunch *launch, unsigned blocks);
void standin_shade_traces (const ShadeLaunch *launch, unsigned blocks);
void standin_paint_panel (const PanelLaunch *launch, unsigned blocks);

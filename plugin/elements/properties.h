/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The properties of cudahistogram. */

#pragma once

#include "base/settings.h"

void cuda_histogram_install_properties (GObjectClass *klass, gsize settings_offset);
/* Sets the defaults that a GParamSpec cannot hold. */
void cuda_histogram_set_defaults (Settings *settings);

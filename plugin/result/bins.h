/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The settings for bins: those of all channels, and those of single ones. */

#pragma once

#include <gst/gst.h>

/* Gives each CuhistChannel that @channels points to the bins of its name. Their edges are in arrays
 * that are added to @edge_arrays. */
gboolean read_bins (const GPtrArray *channels, const GstStructure *settings, GPtrArray *edge_arrays,
    GError **error);

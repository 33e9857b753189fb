/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Metering: a weight for each zone of the grid. */

#pragma once

#include <gst/gst.h>

/* Whether the settings ask for it. */
gboolean metering_is_on (const GstStructure *settings);
/* The columns, and rows, of the grid that it adds where the settings have none; or 0. */
guint metering_own_grid (const GstStructure *settings);
/* A gdouble for each zone, row by row; or NULL and an error. */
GArray *metering_weights (const GstStructure *settings, guint columns, guint rows, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads messages as an application would, from this release or an earlier one. */

#pragma once

#include <gst/gst.h>

typedef struct {
  gdouble sum_of_means;
  gsize bytes_of_counts;
} LumaReading;

/* Takes every region's mean luma and bins, by the cheapest way that the result offers. */
LumaReading read_luma (const GstStructure *message);
void read_column (const GstStructure *message, const char *field);
/* One line of JSON, with the numbers of the message and of each region. Alarms are left out. */
void print_message (const GstStructure *message);

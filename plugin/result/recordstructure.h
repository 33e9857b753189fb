/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Results as the flat fields of a GstStructure. A null field is left out. */

#pragma once

#include "result.h"

void structure_add_region (
    GstStructure *structure, const Result *result, guint index, CountsStyle counts);
/* The times, the description, the first region, and the result itself for the other regions. */
void structure_add_result (GstStructure *structure, Result *result, CountsStyle counts);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramMeta: a result on the buffer that it describes. */

#pragma once

#include "result.h"

void histogram_meta_register (void);

/* Takes @buffer and returns it, or a copy with the same memory, with @result in place of any
 * earlier one. @fields is set to the meta's own. */
GstBuffer *histogram_meta_attach (GstBuffer *buffer, Result *result, const GstStructure **fields);
/* NULL if there is none. It belongs to the buffer. */
Result *histogram_meta_result (GstBuffer *buffer);

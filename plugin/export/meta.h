/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramMeta: a result on the buffer that it describes. */

#pragma once

#include "result/result.h"

void histogram_meta_register (void);

/* A copy of @buffer with the same memory, which meta can be added to. */
GstBuffer *histogram_meta_copy_buffer (GstBuffer *buffer);
/* Returns the structure of the meta that it adds to a writable @buffer, in place of any earlier
 * one. It is a copy of that on @original, or with none it is empty. */
GstStructure *histogram_meta_attach (GstBuffer *buffer, GstBuffer *original);
/* NULL if there is none. It belongs to the buffer. */
Result *histogram_meta_result (GstBuffer *buffer);

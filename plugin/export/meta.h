/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramMeta: a result on the buffer that it describes. */

#pragma once

#include "result/result.h"

void histogram_meta_register (void);

/* A copy of @buffer with the same memory, which meta can be added to. */
GstBuffer *histogram_meta_copy_buffer (GstBuffer *buffer);
/* The meta's structure on a writable @buffer, emptied of any earlier result. */
GstStructure *histogram_meta_attach (GstBuffer *buffer);
/* NULL if there is none. It belongs to the buffer. */
Result *histogram_meta_result (GstBuffer *buffer);

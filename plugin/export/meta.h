/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramMeta: a result on the buffer that it describes. That of the nearest
 * cudahistogram comes first, where a plain lookup finds it. For a batch, see carriers.h. */

#pragma once

#include "result/result.h"

/* @producer is the type of cudahistogram. */
void histogram_meta_register (GType producer);
GType histogram_meta_api (void);

/* A copy of @buffer with the same memory, which meta can be added to. */
GstBuffer *histogram_meta_copy_buffer (GstBuffer *buffer);
/* Returns the structure of the meta that it adds to a writable @buffer. It is a copy of that on
 * @original, or with none it is empty. */
GstStructure *histogram_meta_attach (GstBuffer *buffer, GstBuffer *original);

/* Moves those of a writable @buffer to a new one; NULL if there are none. */
GstBuffer *histogram_meta_set_aside (GstBuffer *buffer);
/* Whether @buffer has nothing but results of an element with this stream name. */
gboolean histogram_meta_are_all_from (GstBuffer *buffer, const char *name);
/* Copies all the metas of @earlier, but for such results. */
void histogram_meta_put_back (GstBuffer *buffer, GstBuffer *earlier, const char *name);

/* @source is the one that the result is of, or else that of the frame that it travels with. */
typedef gboolean (*ResultReader) (gpointer data, Result *result, Source source);
/* Calls @read on each frame's nearest result, for as long as it returns TRUE. Returns how often. */
guint histogram_meta_read (GstBuffer *buffer, ResultReader read, gpointer data);

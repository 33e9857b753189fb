/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The carriers that take one stream's results into DeepStream's frame metas. Each is used again
 * once its frame is gone, since its fields cost more to make and free than to fill.
 *
 * For that reason too, a batch has no copy of each frame's meta. It has the carriers as parent
 * buffers, where the accessor library finds them without DeepStream's help. */

#pragma once

#include "form.h"

#define MOST_CARRIERS 4

typedef struct {
  GstBuffer *buffer;
  Form form;
  gboolean is_whole; /* its last result had no null fields */
} Carrier;

/* It starts zeroed. */
typedef struct {
  Carrier all[MOST_CARRIERS];
  guint next_replaced;
} Carriers;

/* One whose form is open for @result, which has the schema of all since the last clearing. */
Carrier *carriers_take (Carriers *carriers, const Result *result);
void carriers_clear (Carriers *carriers);

/* Finishes its form, and adds it to @meta, in front of any results of elements that are not called
 * @name. */
gboolean carrier_send (Carrier *carrier, FrameMeta *meta, const char *name, GError **error);
/* Takes that element's carriers from among the parents of a writable @batch. */
void carriers_unlink (GstBuffer *batch, const char *name);

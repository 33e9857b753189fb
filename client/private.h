/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the accessor types share, and applications do not see. */

#pragma once

#include <gst/histogram/histogram.h>

/* Takes @fields, as the get-region signal of @result returns them. */
GstHistogramRegion *histogram_region_new (GObject *result, GstStructure *fields);
const GstStructure *histogram_region_fields (GstHistogramRegion *region);
GstHistogramChannel *histogram_channel_new (GstHistogramRegion *region, const char *name);
/* FALSE if there is no such field. One that is no number gives NaN and a warning. */
gboolean histogram_read_number (const GstStructure *fields, const char *name, gdouble *number);

/* Defines a final GObject type that needs only a finaliser, which calls prefix_clear (). */
#define DEFINE_ACCESSOR_TYPE(Type, prefix)                                        \
  G_DEFINE_TYPE (Type, prefix, G_TYPE_OBJECT)                                     \
  static void prefix##_finalize (GObject *object)                                 \
  {                                                                               \
    prefix##_clear ((Type *) object);                                             \
    G_OBJECT_CLASS (prefix##_parent_class)->finalize (object);                    \
  }                                                                               \
  static void prefix##_class_init (Type##Class *klass)                            \
  {                                                                               \
    G_OBJECT_CLASS (klass)->finalize = prefix##_finalize;                         \
  }                                                                               \
  static void prefix##_init (Type *self) /* NOLINT(bugprone-macro-parentheses) */ \
  {                                                                               \
  }

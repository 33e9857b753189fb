/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The plugin's debug category, and errors on their way to the bus. */

#pragma once

#include <gst/gst.h>

#include "cuhist.h"

GST_DEBUG_CATEGORY_EXTERN (histogram_debug);
#define GST_CAT_DEFAULT histogram_debug

/* These evaluate to FALSE. */
#define BAD_SETTING(error, ...) \
  (g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, __VA_ARGS__), FALSE)
#define BAD_VIDEO(error, ...) \
  (g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, __VA_ARGS__), FALSE)

/* Each of these takes @error. The warning adds what happens instead. */
void post_error (gpointer element, GError *error);
void post_warning (gpointer element, GError *error, const char *consequence);

/* As post_error (), for caps or settings. GStreamer offers refused caps again and again, so this
 * does not repeat itself until forget_refusal (). */
void post_refusal (gpointer element, GError *error);
void forget_refusal (gpointer element);

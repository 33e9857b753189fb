/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Notices errors anywhere in an element's pipeline. Nothing in the stream tells the EOS that
 * follows an error from any other. It misses those that an application's sync handler drops. */

#pragma once

#include <gst/gst.h>

/* It starts zeroed. */
typedef struct {
  GstBus *bus;
  gulong handler;
  gint saw_one;
} ErrorWatch;

/* @watch is part of @element. */
void error_watch_start (ErrorWatch *watch, GstElement *element);
/* Does nothing if it has stopped already. */
void error_watch_stop (ErrorWatch *watch);
/* Between the last start and its stop. */
gboolean error_watch_saw_one (ErrorWatch *watch);

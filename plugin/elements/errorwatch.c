/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Listens to the pipeline's bus, and takes nothing from it. */

#include "errorwatch.h"

/* The buses inside a pipeline emit no signals. */
static GstBus *
outermost_bus (GstElement *element)
{
  g_autoptr (GstObject) top = gst_object_ref (GST_OBJECT (element));
  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);
  return GST_IS_ELEMENT (top) ? gst_element_get_bus (GST_ELEMENT (top)) : NULL;
}

static void
note_error (GstBus *bus, GstMessage *message, ErrorWatch *watch)
{
  g_atomic_int_set (&watch->saw_one, TRUE);
}

void
error_watch_start (ErrorWatch *watch, GstElement *element)
{
  g_atomic_int_set (&watch->saw_one, FALSE);
  watch->bus = outermost_bus (element);
  if (!watch->bus)
    return;
  GClosure *closure = g_cclosure_new (G_CALLBACK (note_error), watch, NULL);
  g_object_watch_closure (G_OBJECT (element), closure);
  watch->handler = g_signal_connect_closure (watch->bus, "sync-message::error", closure, FALSE);
  gst_bus_enable_sync_message_emission (watch->bus);
}

void
error_watch_stop (ErrorWatch *watch)
{
  if (!watch->bus)
    return;
  gst_bus_disable_sync_message_emission (watch->bus);
  g_signal_handler_disconnect (watch->bus, watch->handler);
  gst_clear_object (&watch->bus);
}

gboolean
error_watch_saw_one (ErrorWatch *watch)
{
  return g_atomic_int_get (&watch->saw_one);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Posts errors and warnings as valid text. */

#include "errors.h"

#define LAST_REFUSAL "histogram-last-refusal"

GST_DEBUG_CATEGORY (histogram_debug);

void
post_error (gpointer element, GError *error)
{
  GST_ERROR_OBJECT (element, "%s", error->message);
  gst_element_message_full (element, GST_MESSAGE_ERROR, error->domain, error->code,
      g_utf8_make_valid (error->message, -1), NULL, __FILE__, G_STRFUNC, __LINE__);
  g_error_free (error);
}

void
post_warning (gpointer element, GError *error, const char *consequence)
{
  g_autofree char *text = g_strdup_printf ("%s; %s", error->message, consequence);
  GST_WARNING_OBJECT (element, "%s", text);
  gst_element_message_full (element, GST_MESSAGE_WARNING, error->domain, error->code,
      g_utf8_make_valid (text, -1), NULL, __FILE__, G_STRFUNC, __LINE__);
  g_error_free (error);
}

void
post_refusal (gpointer element, GError *error)
{
  if (g_strcmp0 (g_object_get_data (element, LAST_REFUSAL), error->message) == 0) {
    g_error_free (error);
    return;
  }
  g_object_set_data_full (element, LAST_REFUSAL, g_strdup (error->message), g_free);
  post_error (element, error);
}

void
forget_refusal (gpointer element)
{
  g_object_set_data (element, LAST_REFUSAL, NULL);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Readies the meta and the message while the engine works, and then completes them. */

#include "publisher.h"

#include "base/errors.h"
#include "meta.h"
#include "resultobject.h"

#define MESSAGE_NAME "histogram"

static void
post_sum (gpointer element, gpointer data, Result *result)
{
  const Publisher *publisher = data;
  g_autoptr (GObject) object = result_object_new (result);
  GstStructure *fields = gst_structure_new_empty (MESSAGE_NAME);
  structure_add_result (fields, result, 0, object, publisher->how.message_counts);
  gst_element_post_message (element, gst_message_new_element (element, fields));
}

void
publisher_init (Publisher *publisher, gpointer element, const char *name, Publishing how)
{
  *publisher = (Publisher){ element, name, how, { element, post_sum, publisher } };
}

static void
drop_forms (Publisher *publisher)
{
  g_clear_pointer (&publisher->schema, schema_unref);
  carriers_clear (&publisher->carriers);
  gst_clear_message (&publisher->message);
  gst_clear_buffer (&publisher->blank);
  form_clear (&publisher->blank_form);
  form_clear (&publisher->meta_form);
  form_clear (&publisher->message_form);
}

void
publisher_flush (Publisher *publisher)
{
  interval_close (&publisher->interval);
  drop_forms (publisher);
}

void
publisher_configure (Publisher *publisher, Publishing how)
{
  publisher_flush (publisher);
  publisher->how = how;
}

static void
prepare_meta (Publisher *publisher, const Result *result, GstBuffer *buffer)
{
  if (!publisher->blank || !form_fits (&publisher->blank_form, result)) {
    gst_clear_buffer (&publisher->blank);
    publisher->blank = gst_buffer_new ();
    form_open (&publisher->blank_form, histogram_meta_attach (publisher->blank, NULL), result, 0,
        TRUE, COUNTS_PACKED);
  }
  form_open_copy (&publisher->meta_form, histogram_meta_attach (buffer, publisher->blank),
      &publisher->blank_form);
}

static void
prepare_message (Publisher *publisher, const Result *result)
{
  if (publisher->message && gst_message_is_writable (publisher->message) &&
      form_fits (&publisher->message_form, result)) {
    gst_message_set_seqnum (publisher->message, gst_util_seqnum_next ());
    return;
  }
  GstStructure *fields = gst_structure_new_empty (MESSAGE_NAME);
  form_open (&publisher->message_form, fields, result, 0, TRUE, publisher->how.message_counts);
  gst_clear_message (&publisher->message);
  publisher->message = gst_message_new_element (GST_OBJECT (publisher->element), fields);
}

static gboolean
posts_each_frame (const Publisher *publisher)
{
  return publisher->how.post_messages && publisher->how.interval == 0;
}

void
publisher_begin (Publisher *publisher, Result *result, GstBuffer *buffer, const Frame *frame)
{
  if (publisher->schema != result->schema) {
    drop_forms (publisher);
    publisher->schema = schema_ref (result->schema);
  }
  publisher->n_forms = 0;
  publisher->frame_meta = publisher->how.attach_meta ? frame->meta : NULL;
  publisher->batch = publisher->frame_meta && frame->shares_buffer ? buffer : NULL;
  if (publisher->frame_meta) {
    publisher->carrier = carriers_take (&publisher->carriers, result);
    publisher->forms[publisher->n_forms++] = &publisher->carrier->form;
  }
  if (publisher->how.attach_meta && !publisher->batch) {
    prepare_meta (publisher, result, buffer);
    publisher->forms[publisher->n_forms++] = &publisher->meta_form;
  }
  if (posts_each_frame (publisher)) {
    prepare_message (publisher, result);
    publisher->forms[publisher->n_forms++] = &publisher->message_form;
  }
  if (publisher->n_forms == 0)
    return;
  g_autoptr (GObject) object = result_object_new (result);
  forms_write_known (publisher->forms, publisher->n_forms, result, 0, object);
}

static gboolean
finish_meta (Publisher *publisher)
{
  GError *error = NULL;
  if (!publisher->batch)
    form_finish (&publisher->meta_form);
  if (publisher->frame_meta &&
      !carrier_send (publisher->carrier, publisher->frame_meta, publisher->name, &error)) {
    post_error (publisher->element, error);
    return FALSE;
  }
  if (publisher->batch)
    gst_buffer_add_parent_buffer_meta (publisher->batch, publisher->carrier->buffer);
  return TRUE;
}

gboolean
publisher_finish (Publisher *publisher, Result *result)
{
  forms_write_measured (publisher->forms, publisher->n_forms, result, 0);
  if (publisher->how.attach_meta && !finish_meta (publisher))
    return FALSE;
  if (!posts_each_frame (publisher))
    return !publisher->how.post_messages ||
        interval_add (&publisher->interval, result, publisher->how.interval);

  const gboolean can_be_used_again = form_finish (&publisher->message_form);
  gst_element_post_message (publisher->element,
      can_be_used_again ? gst_message_ref (publisher->message)
                        : g_steal_pointer (&publisher->message));
  return TRUE;
}

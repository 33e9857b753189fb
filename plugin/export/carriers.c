/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a carrier that is free, and hands it to its frame. */

#include "carriers.h"

#include "meta.h"

Carrier *
carriers_take (Carriers *carriers, const Result *result)
{
  for (Carrier *each = carriers->all; each < carriers->all + MOST_CARRIERS; each++) {
    if (each->is_whole && gst_buffer_is_writable (each->buffer) && form_fits (&each->form, result))
      return each;
  }
  Carrier *carrier = &carriers->all[carriers->next_replaced++ % MOST_CARRIERS];
  gst_clear_buffer (&carrier->buffer);
  carrier->buffer = gst_buffer_new ();
  form_open (&carrier->form, histogram_meta_attach (carrier->buffer, NULL), result, 0, TRUE,
      COUNTS_PACKED);
  return carrier;
}

void
carriers_clear (Carriers *carriers)
{
  for (Carrier *each = carriers->all; each < carriers->all + MOST_CARRIERS; each++) {
    gst_clear_buffer (&each->buffer);
    form_clear (&each->form);
    each->is_whole = FALSE;
  }
}

/* DeepStream reverses a frame's user metas when it copies them, so all results share one. */
gboolean
carrier_send (Carrier *carrier, FrameMeta *meta, const char *name, GError **error)
{
  carrier->is_whole = form_finish (&carrier->form);
  GstBuffer *earlier = frame_meta_find_carrier (meta, histogram_meta_api ());
  if (!earlier || histogram_meta_are_all_from (earlier, name))
    return frame_meta_put_carrier (meta, carrier->buffer, earlier, error);
  g_autoptr (GstBuffer) both = gst_buffer_copy (carrier->buffer);
  histogram_meta_put_back (both, earlier, name);
  return frame_meta_put_carrier (meta, both, earlier, error);
}

static gboolean
unlink_carrier (GstBuffer *batch, GstMeta **meta, gpointer name)
{
  if ((*meta)->info == GST_PARENT_BUFFER_META_INFO &&
      histogram_meta_are_all_from (((GstParentBufferMeta *) *meta)->buffer, name) &&
      gst_buffer_n_memory (((GstParentBufferMeta *) *meta)->buffer) == 0)
    *meta = NULL;
  return TRUE;
}

void
carriers_unlink (GstBuffer *batch, const char *name)
{
  gst_buffer_foreach_meta (batch, unlink_carrier, (gpointer) name);
}

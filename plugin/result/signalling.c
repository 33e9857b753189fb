/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "signalling.h"

#include "settings.h"

#define NEEDED_CHANNELS "histogram-needed-channels"
#define PRODUCER "histogram-producer"

static gboolean
is_named (GstQuery *query, const char *name)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_CUSTOM && gst_query_get_structure (query) &&
      gst_structure_has_name (gst_query_get_structure (query), name);
}

ChannelSet
ask_for_needed_channels (GstPad *source_pad)
{
  g_autoptr (GstQuery) query = gst_query_new_custom (
      GST_QUERY_CUSTOM, gst_structure_new (NEEDED_CHANNELS, "channels", G_TYPE_UINT, 0, NULL));
  gst_pad_peer_query (source_pad, query);
  return SETTING (gst_query_get_structure (query), "channels", uint);
}

gboolean
is_needed_channels_query (GstQuery *query)
{
  return is_named (query, NEEDED_CHANNELS);
}

void
add_needed_channels (GstQuery *query, ChannelSet channels)
{
  GstStructure *fields = gst_query_writable_structure (query);
  gst_structure_set (
      fields, "channels", G_TYPE_UINT, SETTING (fields, "channels", uint) | channels, NULL);
}

void
announce_needed_channels (GstPad *sink_pad)
{
  gst_pad_push_event (sink_pad,
      gst_event_new_custom (GST_EVENT_CUSTOM_UPSTREAM, gst_structure_new_empty (NEEDED_CHANNELS)));
}

gboolean
is_needed_channels_event (GstEvent *event)
{
  return gst_event_has_name (event, NEEDED_CHANNELS);
}

gboolean
find_producer (GstPad *sink_pad, Producer *producer)
{
  g_autoptr (GstQuery) query =
      gst_query_new_custom (GST_QUERY_CUSTOM, gst_structure_new_empty (PRODUCER));
  return gst_pad_peer_query (sink_pad, query) &&
      gst_structure_get (gst_query_get_structure (query), "attach-meta", G_TYPE_BOOLEAN,
          &producer->attach_meta, "frame-step", G_TYPE_UINT, &producer->frame_step, NULL);
}

gboolean
is_producer_query (GstQuery *query)
{
  return is_named (query, PRODUCER);
}

void
answer_producer_query (GstQuery *query, Producer producer)
{
  gst_structure_set (gst_query_writable_structure (query), "attach-meta", G_TYPE_BOOLEAN,
      producer.attach_meta, "frame-step", G_TYPE_UINT, producer.frame_step, NULL);
}

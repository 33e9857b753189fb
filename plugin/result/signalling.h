/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How the elements downstream of cudahistogram talk to it. */

#pragma once

#include "measure/channels.h"

/* Downstream: which channels do the alarms need? Handlers add theirs and pass the query on without
 * answering it, so that it reaches every branch. */
ChannelSet ask_for_needed_channels (GstPad *source_pad);
gboolean is_needed_channels_query (GstQuery *query);
void add_needed_channels (GstQuery *query, ChannelSet channels);

/* Upstream: the needed channels have changed. */
void announce_needed_channels (GstPad *sink_pad);
gboolean is_needed_channels_event (GstEvent *event);

/* Upstream: is there a cudahistogram, and how often does it attach a result? */
typedef struct {
  gboolean attach_meta;
  guint frame_step;
} Producer;

gboolean find_producer (GstPad *sink_pad, Producer *producer);
gboolean is_producer_query (GstQuery *query);
void answer_producer_query (GstQuery *query, Producer producer);

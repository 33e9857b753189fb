/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Publishes a stream's results as meta and as messages. */

#pragma once

#include "carriers.h"
#include "memory/frame.h"
#include "result/sums.h"

typedef struct {
  gboolean attach_meta, post_messages;
  GstClockTime interval;
  CountsStyle message_counts;
} Publishing;

typedef struct {
  GstElement *element;
  const char *name; /* the element's stream name */
  Publishing how;
  Interval interval;
  Schema *schema; /* that the forms are of */
  /* A buffer with a blank meta, since copying fields is much quicker than adding them. */
  GstBuffer *blank;
  Form blank_form, meta_form, message_form;
  Carriers carriers;
  /* Those in use. */
  Form *forms[3];
  guint n_forms;
  Carrier *carrier;
  FrameMeta *frame_meta;
  GstBuffer *batch; /* NULL unless the carrier stands in for its meta */
  /* The last one. It is used again once the application has let go of it, since making its fields
   * and freeing them takes longer than the GPU does to count. */
  GstMessage *message;
} Publisher;

void publisher_init (Publisher *publisher, gpointer element, const char *name, Publishing how);
/* Ends the interval. */
void publisher_configure (Publisher *publisher, Publishing how);
/* Posts the interval so far, and lets go of all that it holds. */
void publisher_flush (Publisher *publisher);

/* Does all that it can before @result has its answers. With meta, @buffer must be writable, and
 * have @frame. */
void publisher_begin (Publisher *publisher, Result *result, GstBuffer *buffer, const Frame *frame);
/* Returns FALSE after posting an error. */
gboolean publisher_finish (Publisher *publisher, Result *result);

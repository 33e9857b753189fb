/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Publishes a stream's results as meta and as messages. */

#pragma once

#include "form.h"
#include "result/sums.h"

typedef struct {
  gboolean attach_meta, post_messages;
  GstClockTime interval;
  CountsStyle message_counts;
} Publishing;

typedef struct {
  GstElement *element;
  Publishing how;
  Interval interval;
  /* A buffer with a blank meta, since copying fields is much quicker than adding them. */
  GstBuffer *blank;
  Form blank_form, meta_form, message_form;
  Form *forms[2]; /* those in use */
  guint n_forms;
  /* The last one. It is used again once the application has let go of it, since making its fields
   * and freeing them takes longer than the GPU does to count. */
  GstMessage *message;
} Publisher;

void publisher_init (Publisher *publisher, gpointer element);
/* Ends the interval. Call it whenever the schema changes. */
void publisher_configure (Publisher *publisher, Publishing how);
/* Posts the interval so far, and lets go of all that it holds. */
void publisher_flush (Publisher *publisher);

/* Does all that it can before @result has its answers. With meta, @buffer must be writable. */
void publisher_begin (Publisher *publisher, Result *result, GstBuffer *buffer);
/* Returns FALSE after posting an error. */
gboolean publisher_finish (Publisher *publisher, Result *result);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A list of columns, while it is made. */

#pragma once

#include "column.h"
#include "questions.h"

typedef struct {
  const Schema *schema; /* only its signal, channels and regions are there yet */
  Questions *questions;
  GArray *columns;
  guint n_channels;         /* it may read the first so many */
  const char *prefix;       /* of the flat names of the columns to come */
  const Channel *channel;   /* whose own fields they are, if any's */
  gboolean has_asked_light; /* of luma, for exposure or metering; then this is the question */
  guint light_question;
} ColumnList;

/* Fills in its names, and its channel if it has none. */
void column_list_add (ColumnList *list, Column column);
/* The columns up to the matching close are an object of this @key in nested forms. */
void column_list_open (ColumnList *list, const char *key);
void column_list_close (ColumnList *list);

/* Reads the answer to the question whose number is the column's argument. */
Value read_answer (const Cell *cell);

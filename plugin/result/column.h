/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A column: one field of a result, in every region. A schema's list of them is the one list of a
 * result's fields, for every form that they are written in. */

#pragma once

#include <math.h>

#include "result.h"

typedef enum {
  TYPE_TEXT,
  TYPE_INT,
  TYPE_UINT,
  TYPE_UINT64,
  TYPE_TIME,
  TYPE_NUMBER,
  TYPE_COUNTS, /* these three are arrays: see column_counts () and column_item () */
  TYPE_EDGES,
  TYPE_AXIS_BINS,
  /* No fields, but where nested forms open and close an object. */
  TYPE_OPEN,
  TYPE_CLOSE,
} FieldType;

typedef struct {
  gboolean is_null;
  union {
    const char *text; /* may be invalid UTF-8 */
    guint64 natural;  /* of the unsigned types */
    gdouble number;   /* of TYPE_INT too */
  };
} Value;

typedef enum {
  COLUMN_OF_FRAME = 1, /* the same in every region, and written once */
  COLUMN_MEASURED = 2, /* not known until the engine has answered */
  COLUMN_NOT_IN_LOGS = 4,
  COLUMN_OF_DETECTION = 8, /* these two are left out of others */
  COLUMN_OF_SUMMARY = 16,
  COLUMN_OFTEN_NULL = 32,    /* of the frame, and null throughout many streams */
  COLUMN_FIRST_IN_LOGS = 64, /* so format_result () writes it itself */
  COLUMN_OF_BATCH = 128,     /* logs leave it out where it is null */
} ColumnFlags;

/* Room for text that a value must make up. */
typedef struct {
  char text[TIMECODE_SIZE];
} Spare;

typedef struct Column Column;

typedef struct {
  const Column *column;
  const Result *result;
  guint region;
  Spare *spare;
} Cell;

struct Column {
  const char *key; /* in nested forms; interned */
  FieldType type;
  ColumnFlags flags;
  Value (*read) (const Cell *cell);
  guint argument;         /* for @read: usually a question's number */
  const Channel *channel; /* that @read reads */
  const Channel *partner; /* a second one that it reads as one with @channel: Bayer's other green */
  gboolean of_channel;    /* it is one of that channel's own fields */
  const char *name;       /* in flat forms; interned */
  GQuark quark;
  guint key_length;
};

static inline gboolean
column_is_field (const Column *column)
{
  return column->type < TYPE_OPEN;
}

/* Whether the region has this field, though it may be null. */
static inline gboolean
column_applies (const Column *column, const Result *result, guint region)
{
  return column_is_field (column) &&
      (!(column->flags & COLUMN_OF_DETECTION) || region >= result->schema->regions.n_fixed) &&
      (!(column->flags & COLUMN_OF_SUMMARY) || result->is_summary);
}

/* Not for arrays. The value's text lasts as long as @result and @spare. */
static inline Value
column_read (const Column *column, const Result *result, guint region, Spare *spare)
{
  return column->read (&(Cell){ column, result, region, spare });
}

/* Of a numeric type; NaN where it is null or does not apply. */
static inline gdouble
column_number (const Column *column, const Result *result, guint region)
{
  if (!column_applies (column, result, region))
    return NAN;
  const Value value = column_read (column, result, region, NULL);
  if (value.is_null)
    return NAN;
  return column->type == TYPE_NUMBER || column->type == TYPE_INT ? value.number
                                                                 : (gdouble) value.natural;
}

static inline guint
column_length (const Column *column)
{
  if (column->type == TYPE_AXIS_BINS)
    return column->channel->n_axes;
  return column->channel->info->bins + (column->type == TYPE_EDGES);
}

/* Of an array that is the same in every region, as all but counts are. */
static inline gdouble
column_item (const Column *column, guint index)
{
  return column->type == TYPE_EDGES ? column->channel->info->edges[index]
                                    : column->channel->axes[index]->bins;
}

/* Writes the column's length of them. */
static inline void
column_counts (const Column *column, const Result *result, guint region, guint64 *counts)
{
  cuhist_result_counts (
      result->answers, region, column->channel->index, 0, column_length (column), counts);
}

static inline Value
text_value (const char *text)
{
  return (Value){ text == NULL, .text = text };
}

static inline Value
natural_value (guint64 natural)
{
  return (Value){ .natural = natural };
}

static inline Value
time_value (GstClockTime time)
{
  return (Value){ !GST_CLOCK_TIME_IS_VALID (time), .natural = time };
}

static inline Value
number_value (gdouble number)
{
  return (Value){ !isfinite (number), .number = number };
}

/* The answer to question @number, in the cell's region. */
static inline gdouble
cell_answer (const Cell *cell, guint number)
{
  return cuhist_result_answer (cell->result->answers, cell->region, number);
}

static inline gdouble
cell_statistic (const Cell *cell, CuhistStatistic statistic)
{
  return cuhist_result_statistic (
      cell->result->answers, cell->region, cell->column->channel->index, statistic);
}

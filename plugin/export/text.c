/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes integers, doubles and arrays straight into a string's buffer. */

#include "text.h"

#include "shortest.h"

#define COUNTS_AT_ONCE 256

static inline char *
write_natural (char *to, guint64 value)
{
  if (value < 10) {
    *to = (char) ('0' + value);
    return to + 1;
  }
  char *end = to + 2;
  for (guint64 power = 100; value >= power && end < to + 20; power *= 10)
    end++;
  for (char *digit = end; digit > to; value /= 10)
    *--digit = (char) ('0' + value % 10);
  return end;
}

static char *
write_number (char *to, gdouble number)
{
  return number >= 0 && number < 1e15 && number == (gdouble) (gint64) number
      ? write_natural (to, (guint64) number)
      : write_shortest (to, number);
}

void
append_number (GString *text, FieldType type, Value value)
{
  char *to = text_room (text, MAX_NUMBER_LENGTH);
  text_end (text,
      type == TYPE_NUMBER || type == TYPE_INT ? write_number (to, value.number)
                                              : write_natural (to, value.natural));
}

static inline char *
write_separator (char *to, gboolean commas)
{
  *to = ',';
  to[commas] = ' ';
  return to + commas + 1;
}

void
append_array (
    GString *text, const Column *column, const Result *result, guint region, gboolean commas)
{
  const Channel *channel = column->channel;
  const guint length = column_length (column);
  for (guint first = 0; first < length; first += COUNTS_AT_ONCE) {
    const guint n = MIN (length - first, COUNTS_AT_ONCE);
    char *to = text_room (text, (gsize) n * (MAX_NUMBER_LENGTH + 2));
    if (column->type == TYPE_COUNTS) {
      guint64 counts[COUNTS_AT_ONCE];
      cuhist_result_counts (result->answers, region, channel->index, first, n, counts);
      for (guint i = 0; i < n; i++)
        to = write_separator (write_natural (to, counts[i]), commas);
    } else {
      for (guint i = 0; i < n; i++)
        to = write_separator (write_number (to, channel->info->edges[first + i]), commas);
    }
    text_end (text, first + n < length ? to : to - commas - 1);
  }
}

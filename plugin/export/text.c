/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes integers, doubles and arrays straight into a string's buffer. */

#include "text.h"

#include "shortest.h"

#define COUNTS_AT_ONCE 256

/* From "000" to "999". */
/* clang-format off */
#define TEN(s) s "0" s "1" s "2" s "3" s "4" s "5" s "6" s "7" s "8" s "9"
#define HUNDRED(s) TEN (s "0") TEN (s "1") TEN (s "2") TEN (s "3") TEN (s "4") \
                   TEN (s "5") TEN (s "6") TEN (s "7") TEN (s "8") TEN (s "9")
static const char triples[] = HUNDRED ("0") HUNDRED ("1") HUNDRED ("2") HUNDRED ("3") HUNDRED ("4")
                              HUNDRED ("5") HUNDRED ("6") HUNDRED ("7") HUNDRED ("8") HUNDRED ("9");
/* clang-format on */

/* A histogram's counts have lengths that no branch can predict. This also writes up to three bytes
 * past the end. */
static inline char *
write_triple (char *to, guint64 triple, gsize zeros_left_out)
{
  memcpy (to, triples + 3 * triple + zeros_left_out, 4);
  return to + 3 - zeros_left_out;
}

static inline char *
write_natural (char *to, guint64 value)
{
  guint64 later[6];
  guint n_later = 0;
  for (; value >= 1000; value /= 1000)
    later[n_later++] = value % 1000;
  to = write_triple (to, value, (gsize) (value < 10) + (value < 100));
  while (n_later > 0)
    to = write_triple (to, later[--n_later], 0);
  return to;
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

/* Most of a small region's bins are empty. */
static char *
write_counts (char *to, const guint64 *counts, guint n, gboolean commas)
{
  static const char four_zeros[2][16] = { "0 0 0 0 ", "0, 0, 0, 0, " };
  for (guint i = 0; i < n; i += 4) {
    if (i + 4 <= n && (counts[i] | counts[i + 1] | counts[i + 2] | counts[i + 3]) == 0) {
      memcpy (to, four_zeros[commas], sizeof *four_zeros);
      to += commas ? 12 : 8;
      continue;
    }
    for (guint k = i; k < MIN (i + 4, n); k++)
      to = write_separator (write_natural (to, counts[k]), commas);
  }
  return to;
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
      to = write_counts (to, counts, n, commas);
    } else {
      for (guint i = 0; i < n; i++)
        to = write_separator (write_number (to, column_item (column, first + i)), commas);
    }
    text_end (text, first + n < length ? to : to - commas - 1);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads one column in every region into a block of bytes. */

#include "packedcolumn.h"

#include <string.h>

#include "result/columns.h"

static void
pack_items (const Column *column, guint64 *row)
{
  for (guint i = 0, n = column_length (column); i < n; i++)
    memcpy (&row[i], &(gdouble){ column_item (column, i) }, sizeof *row);
}

GBytes *
pack_column (const Result *result, const char *name)
{
  const Column *column = columns_find (result->schema->columns, name);
  if (!column || column->type == TYPE_TEXT || column->flags & (COLUMN_OF_FRAME | COLUMN_OF_SUMMARY))
    return NULL;
  const gsize length = column->read ? 1 : column_length (column),
              n_words = length * result->regions->len;
  guint64 *words = g_try_new (guint64, n_words);
  if (!words) {
    g_warning ("get-column: out of memory for the %zu numbers of %s", n_words, column->name);
    return NULL;
  }
  for (guint region = 0; region < result->regions->len; region++) {
    guint64 *row = words + region * length;
    if (column->read)
      memcpy (row, &(gdouble){ column_number (column, result, region) }, sizeof *row);
    else if (column->type == TYPE_COUNTS)
      column_counts (column, result, region, row);
    else
      pack_items (column, row);
  }
  for (gsize i = 0; i < n_words; i++)
    words[i] = GUINT64_TO_LE (words[i]);
  return g_bytes_new_take (words, n_words * sizeof *words);
}

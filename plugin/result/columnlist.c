/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Names each column as it is added to a list. */

#include "columnlist.h"

#include <string.h>

void
column_list_add (ColumnList *list, Column column)
{
  g_autofree char *name = g_strconcat (list->prefix, column.key, NULL);
  column.key = g_intern_string (column.key);
  column.key_length = (guint) strlen (column.key);
  column.quark = g_quark_from_string (name);
  column.name = g_quark_to_string (column.quark);
  column.of_channel = list->channel != NULL;
  column.channel = column.channel ? column.channel : list->channel;
  g_array_append_val (list->columns, column);
}

void
column_list_open (ColumnList *list, const char *key)
{
  const Column column = { key, TYPE_OPEN, .key_length = (guint) strlen (key) };
  g_array_append_val (list->columns, column);
}

void
column_list_close (ColumnList *list)
{
  const Column column = { .type = TYPE_CLOSE };
  g_array_append_val (list->columns, column);
}

Value
read_answer (const Cell *cell)
{
  return number_value (cell_answer (cell, cell->column->argument));
}

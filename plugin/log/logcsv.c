/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CSV: a row for each channel of each region, and one for each alarm. The columns never depend on
 * the settings, so a log has one header however it is appended to. */

#include <string.h>

#include "logformat.h"

/* A row's cells are kept until its channel, its region or the whole record ends. The version comes
 * last, so that a row that was cut short can be told from a whole one. */
#define RECORD_COLUMNS                                                                    \
  "type,frame,frames,timestamp,duration,format,width,height,colorimetry,backend,skipped-" \
  "detections,alarm,state,value,threshold"
#define REGION_COLUMNS                                                                           \
  "region,region-x,region-y,region-width,region-height,region-id,region-label,"                  \
  "exposure-level,exposure-shadows-clipped,exposure-highlights-clipped,exposure-ev-error,"       \
  "white-balance-red-gain,white-balance-blue-gain,light-max-nits,light-mean-nits,light-max-cll," \
  "light-max-fall"
#define CHANNEL_COLUMNS                                                                     \
  "channel,depth,samples,min,max,mean,stddev,entropy,p1,p10,p50,p90,p99,other-percentiles," \
  "under-nominal,over-nominal,lower,upper,below,above,edges,counts"
#define HEADER RECORD_COLUMNS "," REGION_COLUMNS "," CHANNEL_COLUMNS ",version"
#define MAX_COLUMNS 64

typedef struct {
  RecordWriter writer;
  GString *text;
  gsize start;
  FlatName name;
  GString *cells[MAX_COLUMNS];
} CsvWriter;

static gpointer
split_header (gpointer unused)
{
  return g_strsplit (HEADER, ",", -1);
}

static const char *const *
column_names (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, split_header, NULL);
}

/* -1 if there is none. */
static gint
find_column (const char *name)
{
  const char *const *names = column_names ();
  for (gint i = 0; names[i]; i++) {
    if (g_str_equal (names[i], name))
      return i;
  }
  return -1;
}

/* Spreadsheets would run text that starts like a formula, and a row must stay one line. */
static void
append_text (GString *cell, const char *text)
{
  const gboolean quoted = strpbrk (text, "\",;\t") != NULL;
  const char first = text[strspn (text, " \t")];
  g_string_append (cell, quoted ? "\"" : "");
  if (first && strchr ("=+-@", first))
    g_string_append_c (cell, '\'');
  for (; *text; text++) {
    if (*text == '\n' || *text == '\r' || *text == '\\')
      g_string_append (cell, *text == '\n' ? "\\n" : *text == '\r' ? "\\r" : "\\\\");
    else if (*text == '"')
      g_string_append (cell, "\"\"");
    else
      g_string_append_c (cell, *text);
  }
  g_string_append (cell, quoted ? "\"" : "");
}

static void
csv_field (RecordWriter *writer, const char *name, Field field)
{
  CsvWriter *self = (CsvWriter *) writer;
  const char *flat = flat_name_of (&self->name, name);
  const gint column = find_column (g_str_equal (flat, "region-name") ? "region" : flat);
  if (field.type == FIELD_NULL)
    return;
  GString *cell = self->cells[column >= 0 ? column : find_column ("other-percentiles")];
  if (column < 0)
    g_string_append_printf (cell, "%s%s=", cell->len ? " " : "", flat);
  if (field.type == FIELD_TEXT)
    append_text (cell, field.text);
  else
    append_numeric_field (cell, field, " ");
}

static void
write_row (CsvWriter *self)
{
  for (guint i = 0; self->cells[i]; i++) {
    g_string_append_len (self->text, self->cells[i]->str, (gssize) self->cells[i]->len);
    g_string_append (self->text, self->cells[i + 1] ? "," : "\n");
  }
}

static void
clear_cells (CsvWriter *self, const char *first)
{
  for (gint i = find_column (first), end = find_column ("version"); i < end; i++)
    g_string_truncate (self->cells[i], 0);
}

static void
csv_open (RecordWriter *writer, GroupKind kind, const char *key, const char *prefix)
{
  if (kind == GROUP_CHANNEL)
    write_text (writer, "channel", key);
  flat_name_open (&((CsvWriter *) writer)->name, kind == GROUP_CHANNEL ? "" : prefix);
}

static void
csv_close (RecordWriter *writer, GroupKind kind)
{
  CsvWriter *self = (CsvWriter *) writer;
  self->name.depth--;
  if (kind == GROUP_CHANNEL)
    write_row (self);
  if (kind == GROUP_CHANNEL || kind == GROUP_REGION)
    clear_cells (self, kind == GROUP_CHANNEL ? "channel" : "region");
}

static RecordWriter *
csv_begin (GString *text, gboolean with_counts)
{
  CsvWriter *self = g_new (CsvWriter, 1);
  *self = (CsvWriter){ { csv_open, csv_close, csv_field, with_counts }, text, text->len };
  for (guint i = 0; column_names ()[i]; i++)
    self->cells[i] = g_string_new (NULL);
  return &self->writer;
}

static void
csv_end (RecordWriter *writer)
{
  CsvWriter *self = (CsvWriter *) writer;
  if (self->text->len == self->start)
    write_row (self);
  for (guint i = 0; self->cells[i]; i++)
    g_string_free (self->cells[i], TRUE);
  g_free (self);
}

static const char *
csv_start (void)
{
  return HEADER;
}

static gboolean
csv_is_whole (const char *line, gsize length)
{
  gboolean quoted = FALSE;
  gint column = 0;
  for (gsize i = 0; i < length; i++) {
    quoted ^= line[i] == '"';
    column += !quoted && line[i] == ',';
  }
  return column == find_column ("version") &&
      (g_ascii_isdigit (line[length - 1]) || g_str_has_suffix (line, ",version"));
}

const LogFormat csv_format = { "CSV", csv_start, TRUE, { "histogram,", "summary,", "alarm," },
  csv_is_whole, csv_begin, csv_end };

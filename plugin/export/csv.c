/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CSV: a row for each channel of each region, and one for each alarm. The columns never depend on
 * the settings, so a log has one header however it is appended to. */

#include "csvheader.h"
#include "logformat.h"
#include "text.h"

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
#define MAX_CELLS 80

/* The columns that each edition adds, oldest first. Those after the version are fields of a record
 * as a whole, and not of its regions, but for the last, which is a channel's. */
static const char *const additions[] = {
  RECORD_COLUMNS "," REGION_COLUMNS "," CHANNEL_COLUMNS ",version",
  "stream,source-id,running-time,stream-time,elapsed,wall-time,timecode,active-x,active-y,name,"
  "severity,worst,field,alarm-channel,metered-level,metered-ev-error,axis-bins",
};

#define N_EDITIONS G_N_ELEMENTS (additions)

typedef struct {
  const char *headers[N_EDITIONS + 1]; /* by edition, so today's is first */
  guint n_cells[N_EDITIONS];
  GHashTable *numbers; /* of the cells, from 1, by name */
  guint first_of_region, first_of_channel, other_percentiles, version;
} Layout;

/* Where each cell of a record's rows comes from. */
typedef struct {
  const Entry *entries[MAX_CELLS];
  const Column *columns[CUHIST_MAX_CHANNELS][MAX_CELLS]; /* a region's own stand as the first's */
  const Column *percentiles[CUHIST_MAX_CHANNELS];        /* each channel's first */
} Sources;

/* -1 if there is none. */
static gint
find_cell (const Layout *layout, const char *name)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (layout->numbers, name)) - 1;
}

static void
add_edition (Layout *layout, guint edition, const char *addition)
{
  const char *before = layout->headers[edition + 1];
  g_autofree char *header = before ? g_strjoin (",", before, addition, NULL) : g_strdup (addition);
  g_auto (GStrv) names = g_strsplit (header, ",", -1);
  layout->headers[edition] = g_intern_string (header);
  layout->n_cells[edition] = g_strv_length (names);
  g_assert (layout->n_cells[edition] <= MAX_CELLS);
  for (guint i = 0; names[i]; i++)
    g_hash_table_insert (
        layout->numbers, (gpointer) g_intern_string (names[i]), GUINT_TO_POINTER (i + 1));
}

static gpointer
lay_out (gpointer unused)
{
  static Layout layout;
  layout.numbers = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < N_EDITIONS; i++)
    add_edition (&layout, N_EDITIONS - 1 - i, additions[i]);
  g_hash_table_insert (
      layout.numbers, "region-name", g_hash_table_lookup (layout.numbers, "region"));
  layout.first_of_region = (guint) find_cell (&layout, "region");
  layout.first_of_channel = (guint) find_cell (&layout, "channel");
  layout.other_percentiles = (guint) find_cell (&layout, "other-percentiles");
  layout.version = (guint) find_cell (&layout, "version");
  /* Readers may pick a channel's results by `channel` alone, so an alarm leaves that empty. */
  g_hash_table_insert (
      layout.numbers, "channel", g_hash_table_lookup (layout.numbers, "alarm-channel"));
  return &layout;
}

static const Layout *
get_layout (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, lay_out, NULL);
}

static const char *const *
csv_starts (void)
{
  return get_layout ()->headers;
}

/* A channel's cells are named without its prefix. */
static const char *
cell_name (const Column *column)
{
  return column->name + (column->of_channel ? strlen (column->channel->name) + 1 : 0);
}

static void
find_sources (const Layout *layout, const LogRecord *record, gboolean with_counts, Sources *sources)
{
  for (const Entry *entry = record->entries; entry < record->entries + record->n_entries; entry++) {
    const gint cell = find_cell (layout, entry->key);
    if (cell >= 0)
      sources->entries[cell] = entry;
  }
  const GArray *columns = record->result ? record->result->schema->columns : NULL;
  for (guint i = 0; columns && i < columns->len; i++) {
    const Column *column = &g_array_index (columns, Column, i);
    if (!column_is_field (column) || column->flags & COLUMN_OF_FRAME ||
        (column->type == TYPE_COUNTS && !with_counts))
      continue;
    const guint channel = column->of_channel ? column->channel->index : 0;
    const gint cell = find_cell (layout, cell_name (column));
    if (cell >= 0)
      sources->columns[channel][cell] = column;
    else if (column->of_channel && !sources->percentiles[channel])
      sources->percentiles[channel] = column;
  }
}

/* Spreadsheets would run text that starts like a formula, and a row must stay one line. */
static void
append_text (GString *text, const char *string)
{
  g_autofree char *valid = g_utf8_make_valid (string, -1);
  const gboolean quoted = strpbrk (valid, "\",;\t") != NULL;
  const char first = valid[strspn (valid, " \t")];
  g_string_append (text, quoted ? "\"" : "");
  if (first && strchr ("=+-@", first))
    g_string_append_c (text, '\'');
  for (const char *at = valid; *at; at++) {
    if (*at == '\n' || *at == '\r' || *at == '\\')
      g_string_append (text, *at == '\n' ? "\\n" : *at == '\r' ? "\\r" : "\\\\");
    else if (*at == '"')
      g_string_append (text, "\"\"");
    else
      g_string_append_c (text, *at);
  }
  g_string_append (text, quoted ? "\"" : "");
}

static void
append_value (GString *text, FieldType type, Value value)
{
  if (!value.is_null && type == TYPE_TEXT)
    append_text (text, value.text);
  else if (!value.is_null)
    append_number (text, type, value);
}

static void
append_entry (GString *text, const Entry *entry)
{
  if (entry)
    append_value (text, entry->type, entry->value);
}

/* Each cell but the last is followed by its comma. */
static void
append_entries (GString *text, const Sources *sources, guint first, guint end)
{
  for (guint cell = first; cell < end; cell++) {
    append_entry (text, sources->entries[cell]);
    APPEND_LITERAL (text, ",");
  }
}

static void
append_columns (GString *text, const Column *const *columns, guint first, guint end,
    const Result *result, guint region)
{
  for (guint cell = first; cell < end; cell++) {
    const Column *column = columns[cell];
    Spare spare;
    if (column && !column->read)
      append_array (text, column, result, region, FALSE);
    else if (column && column_applies (column, result, region))
      append_value (text, column->type, column_read (column, result, region, &spare));
    APPEND_LITERAL (text, ",");
  }
}

static void
append_other_percentiles (GString *text, const Column *column, const Result *result, guint region)
{
  const gsize start = text->len;
  for (; column && column_is_field (column); column++) {
    const Value value = column_read (column, result, region, NULL);
    if (value.is_null || find_cell (get_layout (), cell_name (column)) >= 0)
      continue;
    g_string_append_printf (text, "%s%s=", text->len > start ? " " : "", cell_name (column));
    append_number (text, column->type, value);
  }
  APPEND_LITERAL (text, ",");
}

/* After the version it is always in quotes, so that a row that was cut short within it can be told
 * from a whole one. */
static void
append_last_cell (
    GString *text, const Sources *sources, guint last, const Result *result, guint channel)
{
  if (last == get_layout ()->version) {
    append_entry (text, sources->entries[last]);
    APPEND_LITERAL (text, "\n");
    return;
  }
  APPEND_LITERAL (text, "\"");
  if (sources->columns[channel][last])
    append_array (text, sources->columns[channel][last], result, 0, FALSE);
  APPEND_LITERAL (text, "\"\n");
}

static void
append_rows (GString *text, const Sources *sources, const Result *result, guint last)
{
  const Layout *layout = get_layout ();
  const Channels *channels = &result->schema->channels;
  g_autoptr (GString) opening = g_string_new (NULL), ending = g_string_new (NULL);
  append_entries (opening, sources, 0, layout->first_of_region);
  append_entries (ending, sources, layout->version, last);
  const gsize record_length = opening->len;
  for (guint region = 0; region < result->regions->len; region++) {
    append_columns (g_string_truncate (opening, record_length), sources->columns[0],
        layout->first_of_region, layout->first_of_channel, result, region);
    for (guint i = 0; i < channels->n_shown; i++) {
      append_bytes (text, opening->str, opening->len);
      g_string_append (text, channels->list[i].name);
      append_columns (text, sources->columns[i], layout->first_of_channel,
          layout->other_percentiles, result, region);
      append_other_percentiles (text, sources->percentiles[i], result, region);
      append_columns (text, sources->columns[i], layout->other_percentiles + 1, layout->version,
          result, region);
      append_bytes (text, ending->str, ending->len);
      append_last_cell (text, sources, last, result, i);
    }
  }
}

static void
csv_write (GString *text, LogStyle style, const LogRecord *record)
{
  const Layout *layout = get_layout ();
  const guint last = layout->n_cells[style.edition] - 1;
  Sources sources = { 0 };
  find_sources (layout, record, style.with_counts, &sources);
  if (record->result) {
    append_rows (text, &sources, record->result, last);
    return;
  }
  append_entries (text, &sources, 0, last);
  append_last_cell (text, &sources, last, NULL, 0);
}

static gboolean
csv_is_whole (const char *line, gsize length, guint edition)
{
  if (strstr (line, RECORD_COLUMNS))
    return g_str_has_suffix (line, csv_starts ()[edition]);
  gboolean quoted = FALSE;
  guint n_cells = 1;
  for (gsize i = 0; i < length; i++) {
    quoted ^= line[i] == '"';
    n_cells += !quoted && line[i] == ',';
  }
  /* A spreadsheet drops the quotes that it does not need, and a power cut can leave zeros. */
  const gboolean lacks_version = n_cells == get_layout ()->version + 1 && line[length - 1] == ',';
  return n_cells == get_layout ()->n_cells[edition] && !quoted && !lacks_version &&
      line[length - 1] != '\0';
}

static char *
csv_explain (const char *line)
{
  return line[0] == '{' ? g_strdup ("it looks like JSON Lines")
                        : csv_header_difference (line, csv_starts ());
}

const LogFormat csv_format = { "CSV", csv_starts, TRUE, { "histogram,", "summary,", "alarm," },
  csv_is_whole, csv_explain, csv_write };

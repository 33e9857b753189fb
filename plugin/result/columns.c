/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The columns of the frame, of a region and of a channel, and how each is read. */

#include "columns.h"

#include <string.h>

#include "base/errors.h"
#include "base/parse.h"
#include "fields.h"
#include "measures.h"

#define MAX_PERCENTILES 101

#define HEADER(member) G_STRUCT_OFFSET (ResultHeader, member)
#define RECT(member) G_STRUCT_OFFSET (CuhistRect, member)

/* The frame */

static Value
read_header_uint (const Cell *cell)
{
  return natural_value (G_STRUCT_MEMBER (guint, &cell->result->header, cell->column->argument));
}

static Value
read_header_uint64 (const Cell *cell)
{
  return time_value (G_STRUCT_MEMBER (guint64, &cell->result->header, cell->column->argument));
}

static Value
read_timecode (const Cell *cell)
{
  return text_value (times_timecode (&cell->result->header.times, cell->spare->text));
}

static Value
read_format (const Cell *cell)
{
  return text_value (cell->result->schema->signal.format_name);
}

static Value
read_colorimetry (const Cell *cell)
{
  return text_value (cell->result->schema->signal.colorimetry_name);
}

static Value
read_backend (const Cell *cell)
{
  return text_value (cell->result->header.backend);
}

static Value
read_stream (const Cell *cell)
{
  return text_value (cell->result->stream);
}

static Value
read_source_id (const Cell *cell)
{
  const Source *source = &cell->result->header.source;
  return (Value){ !source->is_known, .natural = source->id };
}

static Value
read_n_regions (const Cell *cell)
{
  return natural_value (cell->result->regions->len);
}

static void
add_frame_columns (ColumnList *list)
{
  static const Column columns[] = {
    { "timestamp", TYPE_TIME, 0, read_header_uint64, HEADER (times.timestamp) },
    { "stream-time", TYPE_TIME, 0, read_header_uint64, HEADER (times.stream_time) },
    { "running-time", TYPE_TIME, 0, read_header_uint64, HEADER (times.running_time) },
    { "duration", TYPE_TIME, 0, read_header_uint64, HEADER (times.duration) },
    { "frame", TYPE_UINT64, COLUMN_FIRST_IN_LOGS, read_header_uint64, HEADER (times.frame) },
    { "frames", TYPE_UINT64, COLUMN_FIRST_IN_LOGS, read_header_uint64, HEADER (times.frames) },
    { "format", TYPE_TEXT, 0, read_format },
    { "width", TYPE_UINT, 0, read_header_uint, HEADER (width) },
    { "height", TYPE_UINT, 0, read_header_uint, HEADER (height) },
    { "colorimetry", TYPE_TEXT, 0, read_colorimetry },
    { "backend", TYPE_TEXT, COLUMN_MEASURED, read_backend },
    { "stream", TYPE_TEXT, 0, read_stream },
    { "source-id", TYPE_UINT, COLUMN_OFTEN_NULL | COLUMN_OF_BATCH, read_source_id },
    { "elapsed", TYPE_TIME, 0, read_header_uint64, HEADER (times.elapsed) },
    { "timecode", TYPE_TEXT, COLUMN_OFTEN_NULL, read_timecode },
    { "wall-time", TYPE_UINT64, COLUMN_OFTEN_NULL, read_header_uint64, HEADER (times.wall_time) },
    { "n-regions", TYPE_UINT, COLUMN_NOT_IN_LOGS, read_n_regions },
  };
  list->prefix = "";
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++) {
    Column column = columns[i];
    column.flags |= COLUMN_OF_FRAME;
    column_list_add (list, column);
  }
  if (list->schema->active_area) {
    column_list_add (list,
        (Column){ "active-x", TYPE_UINT, COLUMN_OF_FRAME, read_header_uint, HEADER (active_x) });
    column_list_add (list,
        (Column){ "active-y", TYPE_UINT, COLUMN_OF_FRAME, read_header_uint, HEADER (active_y) });
  }
  if (list->schema->regions.detections)
    column_list_add (list,
        (Column){ "skipped-detections", TYPE_UINT, COLUMN_OF_FRAME, read_header_uint,
            HEADER (skipped_detections) });
}

/* Regions */

static const Region *
region_of (const Cell *cell)
{
  return &g_array_index (cell->result->regions, Region, cell->region);
}

static Value
read_region_name (const Cell *cell)
{
  if (region_of (cell)->name)
    return text_value (region_of (cell)->name);
  g_snprintf (cell->spare->text, sizeof cell->spare->text, DETECTION_PREFIX "%u",
      cell->region - cell->result->schema->regions.n_fixed);
  return text_value (cell->spare->text);
}

/* A region is inside the picture, so none of these is negative. */
static Value
read_rect (const Cell *cell)
{
  return natural_value (G_STRUCT_MEMBER (guint32, &region_of (cell)->rect, cell->column->argument));
}

static Value
read_id (const Cell *cell)
{
  return number_value (region_of (cell)->id);
}

static Value
read_label (const Cell *cell)
{
  return text_value (region_of (cell)->label);
}

static void
add_region_columns (ColumnList *list)
{
  static const Column columns[] = {
    { "name", TYPE_TEXT, 0, read_region_name },
    { "x", TYPE_UINT, 0, read_rect, RECT (x) },
    { "y", TYPE_UINT, 0, read_rect, RECT (y) },
    { "width", TYPE_UINT, 0, read_rect, RECT (width) },
    { "height", TYPE_UINT, 0, read_rect, RECT (height) },
    { "id", TYPE_INT, COLUMN_OF_DETECTION, read_id },
    { "label", TYPE_TEXT, COLUMN_OF_DETECTION, read_label },
  };
  list->prefix = "region-";
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    column_list_add (list, columns[i]);
}

/* Channels */

static Value
code_value (gdouble code)
{
  return isnan (code) ? (Value){ TRUE } : natural_value ((guint64) code);
}

static Value
read_depth (const Cell *cell)
{
  return natural_value (cell->column->channel->info->depth);
}

static Value
read_samples (const Cell *cell)
{
  return natural_value (
      cuhist_result_samples (cell->result->answers, cell->region, cell->column->channel->index));
}

static Value
read_edge (const Cell *cell)
{
  return number_value (cell->column->channel->info->edges[cell->column->argument]);
}

static Value
read_outliers (const Cell *cell)
{
  const Channel *channel = cell->column->channel;
  guint64 count = 0;
  cuhist_result_counts (cell->result->answers, cell->region, channel->index,
      channel->info->bins + cell->column->argument, 1, &count);
  return natural_value (count);
}

static Value
read_extreme (const Cell *cell)
{
  return code_value (cell_statistic (cell, cell->column->argument));
}

static Value
read_statistic (const Cell *cell)
{
  return number_value (cell_statistic (cell, cell->column->argument));
}

static Value
read_percentile (const Cell *cell)
{
  return code_value (cell_answer (cell, cell->column->argument));
}

static void
add_percentiles (ColumnList *list, const GArray *percents)
{
  const char *channel_prefix = list->prefix;
  g_autofree char *prefix = g_strconcat (channel_prefix, "p", NULL);
  const guint first = list->columns->len + 1;
  list->prefix = prefix;
  column_list_open (list, "percentiles");
  for (guint i = 0; i < percents->len; i++) {
    const gdouble percent = g_array_index (percents, gdouble, i) + 0.0;
    char key[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd (key, sizeof key, "%.11g", percent);
    gboolean repeated = FALSE;
    for (guint k = first; k < list->columns->len; k++)
      repeated |= g_str_equal (g_array_index (list->columns, Column, k).key, key);
    if (!repeated)
      column_list_add (list,
          (Column){ key, TYPE_UINT, COLUMN_MEASURED, read_percentile,
              ask_percentile (list->questions, list->channel, percent) });
  }
  column_list_close (list);
  list->prefix = channel_prefix;
}

static void
add_columns_of_cells (ColumnList *list)
{
  column_list_add (list, (Column){ "samples", TYPE_UINT64, COLUMN_MEASURED, read_samples });
  column_list_add (list, (Column){ "axis-bins", TYPE_AXIS_BINS });
}

static void
add_columns_of_codes (ColumnList *list, const GArray *percents)
{
  const Channel *channel = list->channel;
  static const Column statistics[] = {
    { "below", TYPE_UINT64, COLUMN_MEASURED, read_outliers, CUHIST_BELOW },
    { "above", TYPE_UINT64, COLUMN_MEASURED, read_outliers, CUHIST_ABOVE },
    { "min", TYPE_UINT, COLUMN_MEASURED, read_extreme, CUHIST_STATISTIC_MIN },
    { "max", TYPE_UINT, COLUMN_MEASURED, read_extreme, CUHIST_STATISTIC_MAX },
    { "mean", TYPE_NUMBER, COLUMN_MEASURED, read_statistic, CUHIST_STATISTIC_MEAN },
    { "stddev", TYPE_NUMBER, COLUMN_MEASURED, read_statistic, CUHIST_STATISTIC_STDDEV },
    { "entropy", TYPE_NUMBER, COLUMN_MEASURED, read_statistic, CUHIST_STATISTIC_ENTROPY },
  };
  column_list_add (list, (Column){ "depth", TYPE_UINT, 0, read_depth });
  column_list_add (list, (Column){ "samples", TYPE_UINT64, COLUMN_MEASURED, read_samples });
  column_list_add (list, (Column){ "lower", TYPE_NUMBER, 0, read_edge, 0 });
  column_list_add (list, (Column){ "upper", TYPE_NUMBER, 0, read_edge, channel->info->bins });
  if (channel->has_edges)
    column_list_add (list, (Column){ "edges", TYPE_EDGES });
  for (gsize i = 0; i < G_N_ELEMENTS (statistics); i++)
    column_list_add (list, statistics[i]);
  add_percentiles (list, percents);
  column_list_add (list,
      (Column){ "under-nominal", TYPE_NUMBER, COLUMN_MEASURED, read_answer,
          ask_share (list->questions, channel, 0, ceil (channel->range.black) - 1) });
  column_list_add (list,
      (Column){ "over-nominal", TYPE_NUMBER, COLUMN_MEASURED, read_answer,
          ask_share (list->questions, channel, floor (channel->range.white) + 1, INFINITY) });
}

static void
add_channel_columns (ColumnList *list, const Channel *channel, const GArray *percents)
{
  g_autofree char *prefix = g_strconcat (channel->name, "-", NULL);
  list->prefix = prefix;
  list->channel = channel;
  column_list_open (list, channel->name);
  if (channel->n_axes > 0)
    add_columns_of_cells (list);
  else
    add_columns_of_codes (list, percents);
  column_list_add (list, (Column){ "counts", TYPE_COUNTS, COLUMN_MEASURED });
  column_list_close (list);
  list->prefix = NULL;
}

GArray *
columns_new (
    const Schema *schema, Questions *questions, const GstStructure *settings, GError **error)
{
  g_autoptr (GArray) percents = read_numbers ("percentiles", "percentile",
      gst_structure_get_value (settings, "percentiles"), 0, 100, error);
  if (!percents ||
      (percents->len > MAX_PERCENTILES &&
          !BAD_SETTING (error, "percentiles has %u values, and at most %d are allowed",
              percents->len, MAX_PERCENTILES)))
    return NULL;

  ColumnList list = { schema, questions, g_array_new (FALSE, FALSE, sizeof (Column)),
    schema->channels.n_measured };
  add_frame_columns (&list);
  add_metered_columns (&list);
  add_region_columns (&list);
  add_measure_columns (&list, NULL);
  column_list_open (&list, "channels");
  for (guint i = 0; i < schema->channels.n_shown; i++)
    add_channel_columns (&list, &schema->channels.list[i], percents);
  column_list_close (&list);
  return list.columns;
}

/* The one that @field names, as y-p99 does; else none. */
static GArray *
percents_in_field (const char *field, const Channel *channel)
{
  const char *key = field + strlen (channel->name) + 1;
  GArray *percents =
      *key == 'p' ? read_numbers (field, field, TEXT_VALUE (key + 1), 0, 100, NULL) : NULL;
  return percents ? g_array_set_size (percents, MIN (percents->len, 1))
                  : g_array_new (FALSE, FALSE, sizeof (gdouble));
}

/* With others of its like. */
static void
add_needed_column (ColumnList *list, const char *field)
{
  const char *name = channel_of_field (field);
  const Channel *channel = name ? channels_counted (&list->schema->channels, name) : NULL;
  list->channel = NULL;
  if (!channel) {
    add_measure_columns (list, field);
    return;
  }
  g_autoptr (GArray) percents = percents_in_field (field, channel);
  add_channel_columns (list, channel, percents);
}

GArray *
needed_columns_new (const Schema *schema, Questions *questions, const Needs *needs)
{
  ColumnList list = { schema, questions, g_array_new (FALSE, FALSE, sizeof (Column)),
    schema->channels.n_counted };
  for (guint i = 0; i < needs->len; i++) {
    const char *field = g_array_index (needs, Need, i).field;
    if (field && !columns_find (schema->columns, field) && !columns_find (list.columns, field))
      add_needed_column (&list, field);
  }
  return list.columns;
}

const Column *
schema_find_number (const Schema *schema, const char *name)
{
  const Column *column = columns_find (schema->columns, name);
  column = column ? column : columns_find (schema->needed_columns, name);
  return column && column->read && column->type != TYPE_TEXT &&
          !(column->flags & (COLUMN_OF_SUMMARY | COLUMN_OF_DETECTION))
      ? column
      : NULL;
}

const Column *
columns_find (const GArray *columns, const char *name)
{
  for (guint i = 0; i < columns->len; i++) {
    const Column *column = &g_array_index (columns, Column, i);
    if (column_is_field (column) && g_ascii_strcasecmp (column->name, name) == 0)
      return column;
  }
  return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "recordstructure.h"

#include "record.h"

typedef struct {
  RecordWriter writer;
  GstStructure *structure;
  CountsStyle counts;
  FlatName name;
} StructureWriter;

static void
structure_open (RecordWriter *writer, GroupKind kind, const char *key, const char *prefix)
{
  flat_name_open (&((StructureWriter *) writer)->name, prefix);
}

static void
structure_close (RecordWriter *writer, GroupKind kind)
{
  ((StructureWriter *) writer)->name.depth--;
}

static GBytes *
pack_counts (Field field)
{
  guint64 *packed = g_new (guint64, field.length);
  for (guint i = 0; i < field.length; i++)
    packed[i] = GUINT64_TO_LE (field.counts[i]);
  return g_bytes_new_take (packed, field.length * sizeof *packed);
}

static void
fill_array (GValue *array, Field field)
{
  GValue item = G_VALUE_INIT;
  gst_value_array_init (array, field.length);
  g_value_init (&item, field.type == FIELD_COUNTS ? G_TYPE_UINT64 : G_TYPE_DOUBLE);
  for (guint i = 0; i < field.length; i++) {
    if (field.type == FIELD_COUNTS)
      g_value_set_uint64 (&item, field.counts[i]);
    else
      g_value_set_double (&item, field.numbers[i]);
    GValue copy = item;
    gst_value_array_append_and_take_value (array, &copy);
  }
}

static void
structure_field (RecordWriter *writer, const char *name, Field field)
{
  StructureWriter *self = (StructureWriter *) writer;
  GValue value = G_VALUE_INIT;
  if (field.type == FIELD_NULL)
    return;
  /* Plain numbers need no set-up, and the setters' type checks show in a frame's time. */
  if (field.type == FIELD_INT)
    value = (GValue){ G_TYPE_INT, { { .v_int = (gint) field.integer } } };
  else if (field.type == FIELD_UINT)
    value = (GValue){ G_TYPE_UINT, { { .v_uint = (guint) field.natural } } };
  else if (field.type == FIELD_UINT64)
    value = (GValue){ G_TYPE_UINT64, { { .v_uint64 = field.natural } } };
  else if (field.type == FIELD_NUMBER)
    value = (GValue){ G_TYPE_DOUBLE, { { .v_double = field.number } } };
  else if (field.type == FIELD_TEXT)
    g_value_set_string (g_value_init (&value, G_TYPE_STRING), field.text);
  else if (field.type == FIELD_COUNTS && self->counts == COUNTS_PACKED)
    g_value_take_boxed (g_value_init (&value, G_TYPE_BYTES), pack_counts (field));
  else
    fill_array (&value, field);
  gst_structure_take_value (self->structure, flat_name_of (&self->name, name), &value);
}

static StructureWriter
structure_writer (GstStructure *structure, CountsStyle counts)
{
  return (StructureWriter){
    { structure_open, structure_close, structure_field, counts != COUNTS_NONE }, structure, counts
  };
}

void
structure_add_region (
    GstStructure *structure, const Result *result, guint index, CountsStyle counts)
{
  StructureWriter self = structure_writer (structure, counts);
  write_region (&self.writer, result, index);
}

void
structure_add_result (GstStructure *structure, Result *result, CountsStyle counts)
{
  StructureWriter self = structure_writer (structure, counts);
  const ResultHeader *header = &result->header;

  /* As on level, an unknown time is GST_CLOCK_TIME_NONE. */
  write_uint64 (&self.writer, "timestamp", header->timestamp);
  write_uint64 (&self.writer, "stream-time", header->stream_time);
  write_uint64 (&self.writer, "running-time", header->running_time);
  write_uint64 (&self.writer, "duration", header->duration);
  write_uint64 (&self.writer, "frame", header->frame);
  write_uint64 (&self.writer, "frames", header->frames);
  write_description (&self.writer, result);
  write_region (&self.writer, result, 0);
  gst_structure_set (structure, "n-regions", G_TYPE_UINT, result->regions->len, "result",
      GST_TYPE_HISTOGRAM_RESULT, result, NULL);
}

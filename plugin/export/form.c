/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds blank fields to a structure, and writes columns into them in place. */

#include "form.h"

#include <string.h>

#if GST_CHECK_VERSION(1, 26, 0)
typedef const GstIdStr *FieldId;
#define MAP_IN_PLACE gst_structure_map_in_place_id_str
#define ADD_FIELD(structure, name, quark, value) \
  gst_structure_take_value_static_str (structure, name, value)
#define GET_FIELD(structure, name, quark) gst_structure_get_value (structure, name)
#else
typedef GQuark FieldId;
#define MAP_IN_PLACE gst_structure_map_in_place
#define ADD_FIELD(structure, name, quark, value) \
  gst_structure_id_take_value (structure, quark, value)
#define GET_FIELD(structure, name, quark) gst_structure_id_get_value (structure, quark)

static GQuark
result_quark (void)
{
  static gsize quark;
  if (g_once_init_enter (&quark))
    g_once_init_leave (&quark, g_quark_from_static_string (RESULT_FIELD));
  return (GQuark) quark;
}
#endif

const GValue *
structure_get_result (const GstStructure *structure)
{
  return GET_FIELD (structure, RESULT_FIELD, result_quark ());
}

static GValue
blank_array (GType type, guint length)
{
  GValue array = G_VALUE_INIT;
  gst_value_array_init (&array, length);
  for (guint i = 0; i < length; i++)
    gst_value_array_append_and_take_value (&array, &(GValue){ type });
  return array;
}

/* A zeroed value of these types needs no set-up, and g_value_init () shows in a frame's time. */
static GValue
blank_value (const Column *column, CountsStyle counts)
{
  switch (column->type) {
    case TYPE_TEXT:
      return (GValue){ G_TYPE_STRING };
    case TYPE_INT:
      return (GValue){ G_TYPE_INT };
    case TYPE_UINT:
      return (GValue){ G_TYPE_UINT };
    case TYPE_NUMBER:
      return (GValue){ G_TYPE_DOUBLE };
    case TYPE_COUNTS:
      return counts == COUNTS_PACKED ? (GValue){ G_TYPE_BYTES }
                                     : blank_array (G_TYPE_UINT64, column_length (column));
    case TYPE_EDGES:
      return blank_array (G_TYPE_DOUBLE, column_length (column));
    case TYPE_AXIS_BINS:
      return blank_array (G_TYPE_UINT, column_length (column));
    default:
      return (GValue){ G_TYPE_UINT64 };
  }
}

/* Walks the structure's fields, and the form's places for them, side by side. */
typedef struct {
  Form *form;
  guint next;
} Walk;

static gboolean
note_value (FieldId id, GValue *value, gpointer data)
{
  Walk *walk = data;
  GPtrArray *values = walk->form->values;
  while (walk->next < values->len && !values->pdata[walk->next])
    walk->next++;
  if (walk->next < values->len)
    values->pdata[walk->next++] = value;
  else
    walk->form->object = value;
  return TRUE;
}

static void
start_form (Form *form, GstStructure *structure, guint n_columns)
{
  form->structure = structure;
  form->object = NULL;
  g_clear_pointer (&form->null_names, g_slist_free);
  form->values = form->values ? form->values : g_ptr_array_new ();
  g_ptr_array_set_size (form->values, (gint) n_columns);
}

/* Adding a field only to remove it would keep a form from being used again. */
static gboolean
is_known_null (const Column *column, const Result *result)
{
  Spare spare;
  return column->flags & COLUMN_OFTEN_NULL && column_read (column, result, 0, &spare).is_null;
}

gboolean
form_fits (const Form *form, const Result *result)
{
  const Column *columns = (const Column *) result->schema->columns->data;
  gboolean fits = TRUE;
  for (guint i = 0; fits && columns[i].flags & COLUMN_OF_FRAME; i++)
    fits = is_known_null (&columns[i], result) == !form->values->pdata[i];
  return fits;
}

void
form_open (Form *form, GstStructure *structure, const Result *result, guint region, gboolean whole,
    CountsStyle counts)
{
  const GArray *columns = result->schema->columns;
  start_form (form, structure, columns->len);
  for (guint i = 0; i < columns->len; i++) {
    const Column *column = &g_array_index (columns, Column, i);
    const gboolean has = column_applies (column, result, region) &&
        (whole || !(column->flags & COLUMN_OF_FRAME)) && !is_known_null (column, result) &&
        (column->type != TYPE_COUNTS || counts != COUNTS_NONE);
    form->values->pdata[i] = GINT_TO_POINTER (has);
    if (has) {
      GValue blank = blank_value (column, counts);
      ADD_FIELD (structure, column->name, column->quark, &blank);
    }
  }
  if (whole)
    ADD_FIELD (structure, RESULT_FIELD, result_quark (), &(GValue){ G_TYPE_OBJECT });

  /* Values move while fields are added, and no longer. */
  MAP_IN_PLACE (structure, note_value, &(Walk){ form });
}

void
form_open_copy (Form *form, GstStructure *structure, const Form *original)
{
  start_form (form, structure, original->values->len);
  memcpy (form->values->pdata, original->values->pdata, original->values->len * sizeof (gpointer));
  MAP_IN_PLACE (structure, note_value, &(Walk){ form });
}

static void
write_text (GValue *to, const char *text)
{
  if (g_strcmp0 (to->data[0].v_pointer, text) != 0)
    g_value_take_string (to, g_utf8_make_valid (text, -1));
}

static inline void
write_value (Form *form, GValue *to, const Column *column, Value value)
{
  /* As on level, an unknown time is GST_CLOCK_TIME_NONE. */
  if (G_UNLIKELY (value.is_null && column->type != TYPE_TIME))
    form->null_names = g_slist_prepend (form->null_names, (gpointer) column->name);
  else if (column->type == TYPE_UINT)
    to->data[0].v_uint = (guint) value.natural;
  else if (column->type == TYPE_NUMBER)
    to->data[0].v_double = value.number;
  else if (column->type == TYPE_TEXT)
    write_text (to, value.text);
  else if (column->type == TYPE_INT)
    to->data[0].v_int = (gint) value.number;
  else
    to->data[0].v_uint64 = value.natural;
}

static GValue *
item_of (const GValue *array, guint index)
{
  return (GValue *) gst_value_array_get_value (array, index);
}

static void
write_bins (GValue *array, const Column *column)
{
  for (guint i = 0, n = column_length (column); i < n; i++) {
    if (column->type == TYPE_EDGES)
      item_of (array, i)->data[0].v_double = column_item (column, i);
    else
      item_of (array, i)->data[0].v_uint = (guint) column_item (column, i);
  }
}

/* Asking for each item would take longer than the GPU does to count. They lie side by side, which
 * GStreamer does not promise. */
static void
write_items (GValue *array, const guint64 *counts, guint n)
{
  GValue *first = item_of (array, 0);
  const gboolean are_in_a_row = item_of (array, n - 1) == first + n - 1;
  for (guint i = 0; are_in_a_row && i < n; i++)
    first[i].data[0].v_uint64 = counts[i];
  for (guint i = 0; !are_in_a_row && i < n; i++)
    item_of (array, i)->data[0].v_uint64 = counts[i];
}

static void
write_counts (Form *const *forms, guint n_forms, guint index, const Result *result, guint region)
{
  const Column *column = &g_array_index (result->schema->columns, Column, index);
  const guint n = column_length (column);
  guint64 *counts = g_new (guint64, n);
  g_autoptr (GBytes) packed = g_bytes_new_take (counts, n * sizeof *counts);
  column_counts (column, result, region, counts);
  for (guint i = 0; i < n_forms; i++) {
    GValue *to = forms[i]->values->pdata[index];
    if (to && G_VALUE_TYPE (to) == G_TYPE_BYTES)
      g_value_take_boxed (to, g_bytes_ref (packed));
    else if (to)
      write_items (to, counts, n);
  }
  for (guint bin = 0; bin < n; bin++)
    counts[bin] = GUINT64_TO_LE (counts[bin]);
}

static void
write_array (Form *const *forms, guint n_forms, guint index, const Result *result, guint region)
{
  const Column *column = &g_array_index (result->schema->columns, Column, index);
  if (column->type == TYPE_COUNTS)
    write_counts (forms, n_forms, index, result, region);
  for (guint i = 0; column->type != TYPE_COUNTS && i < n_forms; i++)
    write_bins (forms[i]->values->pdata[index], column);
}

/* Forms that are written together have the same fields, but for counts that the last may lack. */
static void
write_columns (
    Form *const *forms, guint n_forms, const Result *result, guint region, ColumnFlags measured)
{
  const Column *columns = (const Column *) result->schema->columns->data;
  const guint n_columns = n_forms > 0 ? result->schema->columns->len : 0;
  Spare spare;
  Cell cell = { NULL, result, region, &spare };
  for (guint i = 0; i < n_columns; i++) {
    cell.column = &columns[i];
    if ((columns[i].flags & COLUMN_MEASURED) != measured || !forms[0]->values->pdata[i])
      continue;
    if (!columns[i].read) {
      write_array (forms, n_forms, i, result, region);
      continue;
    }
    const Value value = columns[i].read (&cell);
    for (guint k = 0; k < n_forms; k++)
      write_value (forms[k], forms[k]->values->pdata[i], &columns[i], value);
  }
}

/* Lets go of an earlier result's, now that there is time. */
static void
drop_packed_counts (const Form *form)
{
  const GType bytes = G_TYPE_BYTES;
  for (guint i = 0; i < form->values->len; i++) {
    GValue *value = form->values->pdata[i];
    if (value && G_VALUE_TYPE (value) == bytes && value->data[0].v_pointer)
      g_value_set_boxed (value, NULL);
  }
}

void
forms_write_known (
    Form *const *forms, guint n_forms, const Result *result, guint region, GObject *object)
{
  write_columns (forms, n_forms, result, region, 0);
  for (guint i = 0; object && i < n_forms; i++) {
    drop_packed_counts (forms[i]);
    GValue *to = forms[i]->object;
    g_clear_object ((GObject **) &to->data[0].v_pointer);
    *to = (GValue){ G_OBJECT_TYPE (object), { { .v_pointer = g_object_ref (object) } } };
  }
}

void
forms_write_measured (Form *const *forms, guint n_forms, const Result *result, guint region)
{
  write_columns (forms, n_forms, result, region, COLUMN_MEASURED);
}

gboolean
form_finish (Form *form)
{
  const gboolean is_whole = form->null_names == NULL;
  for (const GSList *name = form->null_names; name; name = name->next)
    gst_structure_remove_field (form->structure, name->data);
  g_clear_pointer (&form->null_names, g_slist_free);
  return is_whole;
}

void
form_clear (Form *form)
{
  g_clear_pointer (&form->values, g_ptr_array_unref);
  g_clear_pointer (&form->null_names, g_slist_free);
}

void
structure_add_result (GstStructure *structure, const Result *result, guint region, GObject *object,
    CountsStyle counts)
{
  Form form = { 0 }, *const forms[] = { &form };
  form_open (&form, structure, result, region, object != NULL, counts);
  forms_write_known (forms, 1, result, region, object);
  forms_write_measured (forms, 1, result, region);
  form_finish (&form);
  form_clear (&form);
}

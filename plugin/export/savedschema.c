/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Saves a signal as caps, settings as a structure's text, and needs as they are. */

#include "savedschema.h"

#include <math.h>

#include "base/lock.h"
#include "base/parse.h"

#define MOST_NEEDS 65536
#define MOST_REMEMBERED 64

static char *
save_signal (const Signal *signal)
{
  const GstVideoInfo *info = &signal->info;
  const GstVideoColorimetry *color = &signal->stated;
  return g_strdup_printf (
      "%s,format=(string)%s,width=%d,height=%d,interlace-mode=%s,field-order="
      "unknown,colorimetry=(string)%d:%d:%d:%d,content-light-level=(string)%u:%u",
      signal->is_bayer ? "video/x-bayer" : "video/x-raw",
      signal->is_bayer ? signal->format_name : GST_VIDEO_INFO_NAME (info), info->width,
      info->height, gst_video_interlace_mode_to_string (info->interlace_mode), color->range,
      color->matrix, color->transfer, color->primaries, signal->max_cll, signal->max_fall);
}

/* GStreamer writes <0,0.5> as an array of integers, and then cannot read it. */
static void
give_arrays_one_type (GstStructure *item)
{
  for (gint i = 0; i < gst_structure_n_fields (item); i++) {
    const char *name = gst_structure_nth_field_name (item, i);
    const GValue *value = gst_structure_get_value (item, name);
    g_autoptr (GArray) numbers = GST_VALUE_HOLDS_ARRAY (value)
        ? read_numbers (name, name, value, -G_MAXDOUBLE, G_MAXDOUBLE, NULL)
        : NULL;
    GValue doubles = G_VALUE_INIT;
    if (numbers)
      gst_structure_take_value (
          item, name, append_numbers (g_value_init (&doubles, GST_TYPE_ARRAY), numbers));
  }
}

/* An array's copy has its own structures. */
static void
give_items_arrays_one_type (const GValue *items)
{
  for (guint i = 0; i < gst_value_array_get_size (items); i++) {
    const GValue *item = gst_value_array_get_value (items, i);
    if (GST_VALUE_HOLDS_STRUCTURE (item))
      give_arrays_one_type ((GstStructure *) gst_value_get_structure (item));
  }
}

/* No enumeration shapes a schema, and the other process may not know their types. */
static char *
save_settings (const GstStructure *settings)
{
  g_autoptr (GstStructure) plain = gst_structure_copy (settings);
  for (gint i = 0; i < gst_structure_n_fields (settings); i++) {
    const char *name = gst_structure_nth_field_name (settings, i);
    if (G_VALUE_HOLDS_ENUM (gst_structure_get_value (settings, name)))
      gst_structure_remove_field (plain, name);
    else if (GST_VALUE_HOLDS_ARRAY (gst_structure_get_value (settings, name)))
      give_items_arrays_one_type (gst_structure_get_value (plain, name));
  }
  return gst_structure_to_string (plain);
}

GVariant *
schema_save (const Schema *schema)
{
  g_autofree char *caps = save_signal (&schema->signal);
  g_autofree char *settings = save_settings (schema->settings);
  GVariantBuilder needs;
  g_variant_builder_init (&needs, G_VARIANT_TYPE ("a" NEED_TYPE));
  for (guint i = 0; i < schema->needs->len; i++) {
    const Need *need = &g_array_index (schema->needs, Need, i);
    g_variant_builder_add (&needs, NEED_TYPE, need->kind, need->region, need->channel, need->lowest,
        need->highest, need->columns, need->rows, need->field);
  }
  return g_variant_new (
      SAVED_SCHEMA_TYPE, VERSION, schema->signal.high_bits, caps, settings, &needs);
}

static gboolean
load_signal (Signal *signal, const char *text, guint high_bits)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  return caps && gst_caps_is_fixed (caps) && signal_from_caps (signal, caps, NULL) &&
      (high_bits == 0 ||
          (!signal->is_bayer &&
              signal_set_format (signal, GST_VIDEO_INFO_FORMAT (&signal->info), high_bits)));
}

static gboolean
suits (const GValue *value, GParamSpec *property)
{
  if (!value || G_VALUE_TYPE (value) != property->value_type)
    return FALSE;
  if (G_VALUE_HOLDS_STRING (value))
    return g_value_get_string (value) != NULL;
  g_auto (GValue) copy = G_VALUE_INIT;
  g_value_copy (value, g_value_init (&copy, property->value_type));
  return GST_VALUE_HOLDS_ARRAY (value) || !g_param_value_validate (property, &copy);
}

/* It must have each value as g_object_set () would have let it through. */
static GstStructure *
load_settings (const char *text, GType producer)
{
  g_autoptr (GstStructure) settings = gst_structure_from_string (text, NULL);
  GObjectClass *klass = g_type_class_ref (producer);
  guint n;
  g_autofree GParamSpec **properties = g_object_class_list_properties (klass, &n);
  gboolean is_whole = settings != NULL;
  for (guint i = 0; is_whole && i < n; i++) {
    GParamSpec *property = properties[i];
    if (property->owner_type == producer && !G_IS_PARAM_SPEC_ENUM (property) &&
        !g_str_equal (property->name, "config"))
      is_whole = suits (gst_structure_get_value (settings, property->name), property);
  }
  g_type_class_unref (klass);
  return is_whole ? g_steal_pointer (&settings) : NULL;
}

static Needs *
load_needs (GVariantIter *saved)
{
  g_autoptr (GArray) needs = needs_new ();
  Need need;
  if (g_variant_iter_n_children (saved) > MOST_NEEDS)
    return NULL;
  while (g_variant_iter_loop (saved, "(um&sm&sdduum&s)", &need.kind, &need.region, &need.channel,
      &need.lowest, &need.highest, &need.columns, &need.rows, &need.field)) {
    need.region = g_intern_string (need.region);
    need.channel = g_intern_string (need.channel);
    need.field = g_intern_string (need.field);
    if ((guint) need.kind > NEED_SUMS || (need.kind == NEED_FIELD) != (need.field != NULL) ||
        isnan (need.lowest) || isnan (need.highest))
      return NULL;
    g_array_append_val (needs, need);
  }
  return g_steal_pointer (&needs);
}

static Schema *
make_schema (GVariant *saved, GType producer)
{
  const char *version, *caps, *settings_text;
  guint high_bits;
  g_autoptr (GVariantIter) saved_needs = NULL;
  g_variant_get (
      saved, "(&su&s&sa" NEED_TYPE ")", &version, &high_bits, &caps, &settings_text, &saved_needs);
  Signal signal;
  if (!g_str_equal (version, VERSION) || !load_signal (&signal, caps, high_bits))
    return NULL;
  g_autoptr (GstStructure) settings = load_settings (settings_text, producer);
  g_autoptr (GArray) needs = load_needs (saved_needs);
  return settings && needs ? schema_new (&signal, settings, needs, NULL) : NULL;
}

typedef struct {
  GBytes *saved;
  Schema *schema;
} Remembered;

static void
forget (Remembered *remembered)
{
  g_bytes_unref (remembered->saved);
  schema_unref (remembered->schema);
  g_free (remembered);
}

static gint
compare_saved (gconstpointer remembered, gconstpointer saved)
{
  return !g_bytes_equal (((const Remembered *) remembered)->saved, saved);
}

/* Intervals end at a new schema, so each frame must not have its own. */
Schema *
schema_load (GVariant *saved, GType producer)
{
  static GMutex lock;
  static GQueue latest = G_QUEUE_INIT;
  g_autoptr (GBytes) bytes = g_bytes_new (g_variant_get_data (saved), g_variant_get_size (saved));
  LOCK (&lock);
  GList *known = g_queue_find_custom (&latest, bytes, compare_saved);
  if (known) {
    g_queue_unlink (&latest, known);
    g_queue_push_head_link (&latest, known);
    return schema_ref (((Remembered *) known->data)->schema);
  }
  Schema *schema = make_schema (saved, producer);
  if (!schema)
    return NULL;
  const Remembered new = { g_steal_pointer (&bytes), schema_ref (schema) };
  g_queue_push_head (&latest, g_memdup2 (&new, sizeof new));
  if (latest.length > MOST_REMEMBERED)
    forget (g_queue_pop_tail (&latest));
  return schema;
}

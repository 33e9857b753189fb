/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stores property values, and hands changes to the streaming thread. */

#include "settings.h"

#include "errors.h"

static GQuark
offset_quark (void)
{
  return g_quark_from_static_string ("histogram-settings-offset");
}

static Settings *
settings_of (GObject *object)
{
  gpointer offset = NULL;
  for (GType type = G_OBJECT_TYPE (object); !offset; type = g_type_parent (type))
    offset = g_type_get_qdata (type, offset_quark ());
  return G_STRUCT_MEMBER_P (object, GPOINTER_TO_SIZE (offset));
}

void
settings_set_property (GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  Settings *settings = settings_of (object);
  GST_OBJECT_LOCK (object);
  settings->n_sets += (property->flags & GST_PARAM_MUTABLE_PLAYING) != 0;
  if (G_VALUE_HOLDS_STRING (value)) {
    const char *text = g_value_get_string (value);
    g_autofree char *valid = g_utf8_make_valid (text ? text : "", -1);
    gst_structure_set (settings->values, property->name, G_TYPE_STRING, valid, NULL);
  } else {
    gst_structure_set_value (settings->values, property->name, value);
  }
  GST_OBJECT_UNLOCK (object);
}

void
settings_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  GST_OBJECT_LOCK (object);
  g_value_copy (gst_structure_get_value (settings_of (object)->values, property->name), value);
  GST_OBJECT_UNLOCK (object);
}

/* GObject calls this once after each batch of changes. */
static void
publish_changes (GObject *object, guint n_properties, GParamSpec **properties)
{
  Settings *settings = settings_of (object);
  gboolean changed = FALSE;
  for (guint i = 0; i < n_properties; i++)
    changed |= (properties[i]->flags & GST_PARAM_MUTABLE_PLAYING) != 0;
  if (changed) {
    GST_OBJECT_LOCK (object);
    gst_structure_take (&settings->published, gst_structure_copy (settings->values));
    settings->n_published_sets = settings->n_sets;
    GST_OBJECT_UNLOCK (object);
  }
  G_OBJECT_CLASS (g_type_class_peek (GST_TYPE_ELEMENT))
      ->dispatch_properties_changed (object, n_properties, properties);
}

void
settings_install (GObjectClass *klass, gsize offset, GParamSpec *const *properties)
{
  g_type_set_qdata (G_OBJECT_CLASS_TYPE (klass), offset_quark (), GSIZE_TO_POINTER (offset));
  klass->set_property = settings_set_property;
  klass->get_property = settings_get_property;
  klass->dispatch_properties_changed = publish_changes;
  for (guint i = 0; properties[i]; i++)
    g_object_class_install_property (klass, i + 1, properties[i]);
}

void
settings_init (Settings *settings, gpointer owner)
{
  guint n;
  g_autofree GParamSpec **properties =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (owner), &n);
  *settings = (Settings){ .owner = owner, .values = gst_structure_new_empty ("settings") };
  for (guint i = 0; i < n; i++)
    gst_structure_set_value (
        settings->values, properties[i]->name, g_param_spec_get_default_value (properties[i]));
}

void
settings_clear (Settings *settings)
{
  gst_clear_structure (&settings->values);
  gst_clear_structure (&settings->published);
  gst_clear_structure (&settings->applied);
}

const GstStructure *
settings_restart (Settings *settings)
{
  GST_OBJECT_LOCK (settings->owner);
  gst_clear_structure (&settings->published);
  gst_structure_take (&settings->applied, gst_structure_copy (settings->values));
  GST_OBJECT_UNLOCK (settings->owner);
  return settings->applied;
}

/* If anything has been set since, that change will be tried in its turn, and this one with it. */
static void
undo (Settings *settings, guint64 n_sets)
{
  GST_OBJECT_LOCK (settings->owner);
  for (gint i = 0; settings->n_sets == n_sets && i < gst_structure_n_fields (settings->applied);
       i++) {
    const char *name = gst_structure_nth_field_name (settings->applied, (guint) i);
    if (g_object_class_find_property (G_OBJECT_GET_CLASS (settings->owner), name)->flags &
        GST_PARAM_MUTABLE_PLAYING)
      gst_structure_set_value (
          settings->values, name, gst_structure_get_value (settings->applied, name));
  }
  GST_OBJECT_UNLOCK (settings->owner);
}

gboolean
settings_apply (Settings *settings, SettingsApply apply, gboolean always, gboolean has_last_good)
{
  GError *error = NULL;
  GST_OBJECT_LOCK (settings->owner);
  g_autoptr (GstStructure) change = g_steal_pointer (&settings->published);
  const guint64 n_sets = settings->n_published_sets;
  GST_OBJECT_UNLOCK (settings->owner);

  if (change && (!has_last_good || apply (settings->owner, change, &error))) {
    gst_structure_take (&settings->applied, g_steal_pointer (&change));
    always = !has_last_good;
  } else if (change) {
    undo (settings, n_sets);
    post_warning (settings->owner, g_steal_pointer (&error), "keeping the last good settings");
  }
  if (!always || apply (settings->owner, settings->applied, &error))
    return TRUE;
  post_error (settings->owner, error);
  return FALSE;
}

GParamSpec *
structures_property (const char *name, const char *nick, const char *blurb)
{
  return gst_param_spec_array (name, nick, blurb,
      g_param_spec_boxed ("item", "Item", "One item", GST_TYPE_STRUCTURE, LIVE_PROPERTY),
      LIVE_PROPERTY);
}

GParamSpec *
numbers_property (const char *name, const char *nick, const char *blurb)
{
  return gst_param_spec_array (name, nick, blurb,
      g_param_spec_double ("item", "Item", "One item", -G_MAXDOUBLE, G_MAXDOUBLE, 0, LIVE_PROPERTY),
      LIVE_PROPERTY);
}

GType
enum_type (gsize *type, const char *name, const GEnumValue *values)
{
  if (g_once_init_enter (type)) {
    GType registered = g_enum_register_static (name, values);
    gst_type_mark_as_plugin_api (registered, 0);
    g_once_init_leave (type, registered);
  }
  return *type;
}

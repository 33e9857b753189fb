/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes properties of each kind, and stores their values. */

#include "property.h"

#define HOLDS_NAMES g_quark_from_static_string ("histogram-holds-names")
#define HOLDS_FILE_NAME g_quark_from_static_string ("histogram-holds-file-name")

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

static GParamSpec *
mark (GParamSpec *property, GQuark kind)
{
  g_param_spec_set_qdata (property, kind, GINT_TO_POINTER (TRUE));
  return property;
}

GParamSpec *
names_property (const char *name, const char *nick, const char *blurb)
{
  return mark (g_param_spec_string (name, nick, blurb, "", LIVE_PROPERTY), HOLDS_NAMES);
}

GParamSpec *
file_name_property (
    const char *name, const char *nick, const char *blurb, const char *usual, GParamFlags flags)
{
  return mark (g_param_spec_string (name, nick, blurb, usual, flags), HOLDS_FILE_NAME);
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

gboolean
property_holds_names (GParamSpec *property)
{
  return g_param_spec_get_qdata (property, HOLDS_NAMES) != NULL;
}

gboolean
property_holds_structures (GParamSpec *property)
{
  return property->value_type == GST_TYPE_ARRAY &&
      GST_PARAM_SPEC_ARRAY_LIST (property)->element_spec->value_type == GST_TYPE_STRUCTURE;
}

/* A structure's strings must be UTF-8, so a file's name goes in a GString. */
static gboolean
holds_file_name (GParamSpec *property)
{
  return property->value_type == G_TYPE_STRING &&
      g_param_spec_get_qdata (property, HOLDS_FILE_NAME);
}

void
property_store (GParamSpec *property, const GValue *value, GstStructure *values)
{
  if (!G_VALUE_HOLDS_STRING (value)) {
    gst_structure_set_value (values, property->name, value);
    return;
  }
  const char *text = g_value_get_string (value);
  if (holds_file_name (property)) {
    g_autoptr (GString) name = text ? g_string_new (text) : NULL;
    gst_structure_set (values, property->name, G_TYPE_GSTRING, name, NULL);
  } else {
    g_autofree char *valid = g_utf8_make_valid (text ? text : "", -1);
    gst_structure_set (values, property->name, G_TYPE_STRING, valid, NULL);
  }
}

void
property_load (GParamSpec *property, const GstStructure *values, GValue *value)
{
  if (holds_file_name (property))
    g_value_set_string (value, setting_file_name (values, property->name));
  else
    g_value_copy (gst_structure_get_value (values, property->name), value);
}

const char *
setting_file_name (const GstStructure *values, const char *name)
{
  const GString *text = SETTING (values, name, boxed);
  return text ? text->str : NULL;
}

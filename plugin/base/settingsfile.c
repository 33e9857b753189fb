/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns the groups that concern an element into values of its properties. */

#include "settingsfile.h"

#include <string.h>

#include "errors.h"
#include "keyfile.h"
#include "parse.h"
#include "property.h"
#include "ranges.h"

#define TYPE_NAME_PREFIX "Gst"
#define LOWER_CASE_NAME G_CSET_a_2_z "-"
#define STRUCTURE_NAME G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:+/"

/* A group has an element's properties, or with a NAME is one structure of a property. */
typedef struct {
  const char *type;
  const char *property;
  const char *naming_key; /* if it is not NAME that names the structure; NAME is then a field */
  const char *path_key;   /* whose file is beside the settings file, unless its path is absolute */
} GroupType;

static const GroupType group_types[] = {
  { "cudahistogram" },
  { "histogramalarm" },
  { "histogramequalize" },
  { "histogramlog" },
  { "histogramscope" },
  { "histogramserver" },
  { "region", "regions", .path_key = "mask" },
  { "channel", "channel-bins" },
  { "alarm", "alarms", "kind" },
};

typedef struct {
  SettingsFile *file;
  const char *path;
  const char *element; /* its name, in any letter case */
  const GPtrArray *properties;
} Reading;

static gboolean
read_enum (const Entry *entry, const GEnumClass *choices, GValue *value, GError **error)
{
  g_autofree const char **nicks = g_new0 (const char *, choices->n_values + 1);
  for (guint i = 0; i < choices->n_values; i++)
    nicks[i] = choices->values[i].value_nick;
  const gint index = find_name (entry->where, entry->key, entry->value, nicks, error);
  if (index >= 0)
    g_value_set_enum (value, choices->values[index].value);
  return index >= 0;
}

static gboolean
read_array (const Entry *entry, GValue *array, GError **error)
{
  g_autoptr (GArray) numbers = read_numbers (
      entry->where, entry->key, TEXT_VALUE (entry->value), -G_MAXDOUBLE, G_MAXDOUBLE, error);
  if (numbers)
    append_numbers (array, numbers);
  return numbers != NULL;
}

static gboolean
read_string (const Entry *entry, GParamSpec *property, GValue *value, GError **error)
{
  char *text = g_strdup (entry->value);
  g_value_take_string (value, text);
  if (property_holds_names (property))
    g_strdelimit (text, ";", ',');
  return entry->was_quoted || !(strstr (text, " ;") || strstr (text, "\t;")) ||
      BAD_SETTING (error,
          "%s: %s=%.80s: a comment needs a line of its own, and a value with ; needs quotes",
          entry->where, entry->key, text);
}

static gboolean
read_value (const Entry *entry, GParamSpec *property, GValue *value, GError **error)
{
  g_value_init (value, property->value_type);
  if (G_VALUE_HOLDS_STRING (value))
    return read_string (entry, property, value, error);
  if (G_VALUE_HOLDS_ENUM (value))
    return read_enum (entry, G_PARAM_SPEC_ENUM (property)->enum_class, value, error);
  if (GST_VALUE_HOLDS_ARRAY (value))
    return read_array (entry, value, error);
  if (!G_VALUE_HOLDS_BOOLEAN (value))
    return range_read (entry->where, property, entry->value, value, error);
  gboolean truth = FALSE;
  const gboolean read =
      read_truth (entry->where, entry->key, TEXT_VALUE (entry->value), &truth, error);
  g_value_set_boolean (value, truth);
  return read;
}

static GParamSpec *
find_property (const Reading *reading, const char *name)
{
  for (guint i = 0; i < reading->properties->len; i++) {
    GParamSpec *property = reading->properties->pdata[i];
    if (g_str_equal (property->name, name))
      return property;
  }
  return NULL;
}

static GParamSpec *
property_of_key (const Reading *reading, const Entry *entry, GError **error)
{
  for (const GroupType *type = group_types; type < group_types + G_N_ELEMENTS (group_types);
       type++) {
    if (g_strcmp0 (type->property, entry->key) == 0) {
      (void) BAD_SETTING (error, "%s: %s is no key; write a [%s NAME] group for each", entry->where,
          entry->key, type->type);
      return NULL;
    }
  }
  g_autofree const char **keys = g_new0 (const char *, reading->properties->len + 1);
  for (guint i = 0, n = 0; i < reading->properties->len; i++) {
    GParamSpec *property = reading->properties->pdata[i];
    if (!property_holds_structures (property))
      keys[n++] = property->name;
  }
  const gint index = find_name (entry->where, "key", entry->key, keys, error);
  return index < 0 ? NULL : find_property (reading, keys[index]);
}

static gboolean
read_properties (const Reading *reading, const Group *group, GError **error)
{
  for (guint i = 0; i < group->entries->len; i++) {
    const Entry *entry = group->entries->pdata[i];
    GParamSpec *property = property_of_key (reading, entry, error);
    g_auto (GValue) value = G_VALUE_INIT;
    if (!property || !read_value (entry, property, &value, error))
      return FALSE;
    property_store (property, &value, reading->file->values);
  }
  return TRUE;
}

/* GStreamer allows a structure no other name. */
static gboolean
check_structure_name (const char *where, const char *what, const char *name, GError **error)
{
  return (g_ascii_isalpha (*name) && !name[strspn (name, STRUCTURE_NAME)]) ||
      BAD_SETTING (error,
          "%s: the %s \"%.80s\" must be a letter from a to z, and then such letters, digits or "
          "any of -_.:+/",
          where, what, name);
}

static GstStructure *
new_item (const Group *group, const GroupType *type, GError **error)
{
  if (!type->naming_key)
    return check_structure_name (group->where, "name", group->name, error)
        ? gst_structure_new_empty (group->name)
        : NULL;
  const Entry *naming = group_find (group, type->naming_key);
  if (!naming)
    (void) BAD_SETTING (error, "%s: the key %s is missing", group->where, type->naming_key);
  else if (check_structure_name (naming->where, naming->key, naming->value, error))
    return g_str_equal (naming->value, group->name)
        ? gst_structure_new_empty (naming->value)
        : gst_structure_new (naming->value, "name", G_TYPE_STRING, group->name, NULL);
  return NULL;
}

static gboolean
set_path_field (const Reading *reading, const Entry *entry, GstStructure *structure, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (reading->path);
  g_autofree char *path = g_path_is_absolute (entry->value) || !*entry->value
      ? g_strdup (entry->value)
      : g_build_filename (folder, entry->value, NULL);
  if (!g_utf8_validate (path, -1, NULL))
    return BAD_SETTING (error, "%s: %s=%.80s cannot be in a folder whose name is not UTF-8",
        entry->where, entry->key, entry->value);
  gst_structure_set (structure, entry->key, G_TYPE_STRING, path, NULL);
  return TRUE;
}

/* The fields stay text. Whoever reads the structure knows their names and types. */
static gboolean
read_item (const Reading *reading, const Group *group, const GroupType *type, GError **error)
{
  const Entry *name = group_find (group, "name");
  if (name)
    return BAD_SETTING (error, "%s: name is no key; the group's heading has it", name->where);
  GstStructure *values = reading->file->values;
  g_autoptr (GstStructure) structure = new_item (group, type, error);
  if (!structure)
    return FALSE;
  g_autofree char *item_where = where_is_item (type->property, structure);
  g_hash_table_insert (
      reading->file->origins, g_ascii_strdown (item_where, -1), g_strdup (group->where));
  for (guint i = 0; i < group->entries->len; i++) {
    const Entry *entry = group->entries->pdata[i];
    if (g_strcmp0 (entry->key, type->path_key) == 0) {
      if (!set_path_field (reading, entry, structure, error))
        return FALSE;
    } else if (g_strcmp0 (entry->key, type->naming_key) != 0) {
      gst_structure_set (structure, entry->key, G_TYPE_STRING, entry->value, NULL);
    }
  }

  GValue array = G_VALUE_INIT, item = G_VALUE_INIT;
  if (!gst_structure_has_field (values, type->property))
    gst_structure_take_value (values, type->property, g_value_init (&array, GST_TYPE_ARRAY));
  g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE), g_steal_pointer (&structure));
  gst_value_array_append_and_take_value (
      (GValue *) gst_structure_get_value (values, type->property), &item);
  return TRUE;
}

static const GroupType *
type_of_group (const Group *group, GError **error)
{
  g_autoptr (GString) choices = g_string_new (NULL);
  for (const GroupType *type = group_types; type < group_types + G_N_ELEMENTS (group_types);
       type++) {
    if (g_ascii_strcasecmp (type->type, group->type) == 0 && !type->property == !*group->name)
      return type;
    g_string_append_printf (
        choices, "%s[%s%s]", choices->len ? ", " : "", type->type, type->property ? " NAME" : "");
  }
  (void) BAD_SETTING (
      error, "%s: there is no such group; choose from: %s", group->where, choices->str);
  return NULL;
}

static gboolean
read_group (const Reading *reading, const Group *group, GError **error)
{
  const GroupType *type = type_of_group (group, error);
  if (!type)
    return FALSE;
  if (type->property)
    return !find_property (reading, type->property) || read_item (reading, group, type, error);
  return g_ascii_strcasecmp (type->type, reading->element) != 0 ||
      read_properties (reading, group, error);
}

SettingsFile *
settings_file_read (const char *path, GType element_type, const GPtrArray *properties)
{
  g_autofree char *file_name = g_filename_display_name (path);
  g_autofree char *element =
      g_ascii_strdown (g_type_name (element_type) + strlen (TYPE_NAME_PREFIX), -1);
  SettingsFile *file = g_atomic_rc_box_new (SettingsFile);
  *file = (SettingsFile){
    .values = gst_structure_new_empty ("settings"),
    .where = g_strdup_printf ("%s, [%s]", file_name, element),
    .origins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };
  g_autoptr (GPtrArray) groups = key_file_read (path, &file->error);
  for (guint i = 0; !file->error && i < groups->len; i++)
    read_group (&(Reading){ file, path, element, properties }, groups->pdata[i], &file->error);
  if (file->error)
    gst_structure_remove_all_fields (file->values);
  return file;
}

SettingsFile *
settings_file_ref (SettingsFile *file)
{
  return file ? g_atomic_rc_box_acquire (file) : NULL;
}

static void
settings_file_clear (gpointer data)
{
  SettingsFile *file = data;
  gst_structure_free (file->values);
  g_clear_error (&file->error);
  g_free (file->where);
  g_hash_table_unref (file->origins);
}

void
settings_file_unref (SettingsFile *file)
{
  if (file)
    g_atomic_rc_box_release_full (file, settings_file_clear);
}

/* @message with its item's group in place of the item, or NULL if it is about no item. A name may
 * itself have a colon in it, so the longest that fits is taken. */
static char *
blame_item (const SettingsFile *file, const char *message)
{
  const char *origin = NULL;
  gsize skipped = 0;
  GHashTableIter each;
  g_hash_table_iter_init (&each, file->origins);
  for (gpointer item, where; g_hash_table_iter_next (&each, &item, &where);) {
    const gsize length = strlen (item);
    if (length > skipped && g_ascii_strncasecmp (message, item, length) == 0 &&
        message[length] == ':') {
      origin = where;
      skipped = length;
    }
  }
  return origin ? g_strconcat (origin, message + skipped, NULL) : NULL;
}

void
settings_file_blame (const SettingsFile *file, const GstStructure *directly, GError *error)
{
  g_autofree char *property = g_strndup (error->message, strspn (error->message, LOWER_CASE_NAME));
  if (gst_structure_has_field (directly, property) || gst_structure_n_fields (file->values) == 0)
    return;
  g_autofree char *message = error->message;
  error->message = blame_item (file, message);
  if (!error->message && gst_structure_has_field (file->values, property))
    error->message = g_strdup_printf ("%s: %s", file->where, message);
  else if (!error->message)
    error->message = g_strdup_printf ("%s (with the settings in %s)", message, file->where);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A settings file, as the property values that it gives one element. It is immutable. */

#pragma once

#include <gst/gst.h>

typedef struct {
  GstStructure *values; /* empty if there is an error */
  GError *error;
  char *where;         /* for errors: the file, and the element's group */
  GHashTable *origins; /* from where_is_item (), in lower case, to where that item's group is */
} SettingsFile;

/* Never NULL. @properties are those that the file may set, in an element of type @element. */
SettingsFile *settings_file_read (const char *path, GType element, const GPtrArray *properties);
/* These two take NULL. */
SettingsFile *settings_file_ref (SettingsFile *file);
void settings_file_unref (SettingsFile *file);

/* Adds the file and the group to an error in using the values, unless the property that it starts
 * with is among those that were set @directly. */
void settings_file_blame (const SettingsFile *file, const GstStructure *directly, GError *error);

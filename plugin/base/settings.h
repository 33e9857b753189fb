/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's property values, kept in a structure under their own names. Each is the one that was
 * set directly, or else the one in the file that `config` names, or else the default.
 *
 * Applications set them from any thread. The streaming thread picks up a whole g_object_set () at
 * a time, between frames. */

#pragma once

#include "property.h"
#include "settingsfile.h"

/* What the application has chosen. */
typedef struct {
  GstStructure *direct;
  SettingsFile *file; /* may be NULL */
} Choices;

typedef struct {
  GstObject *owner;
  GPtrArray *properties; /* all that can be set, but `config` */
  GstStructure *defaults;

  /* The owner's lock guards these. */
  Choices current;
  Choices published; /* a change that has yet to be picked up, or zeroes */
  guint64 n_sets, n_published_sets;

  /* The streaming thread's own: the last good choices, and all the values that they make. */
  Choices good;
  GstStructure *applied;
} Settings;

/* Installs the NULL-terminated @properties, and `config`, for a class whose instances have their
 * Settings at @offset. A class that answers for some properties itself passes the rest on. */
void settings_install (GObjectClass *klass, gsize offset, GParamSpec *const *properties);
void settings_get_property (GObject *object, guint id, GValue *value, GParamSpec *property);
void settings_init (Settings *settings, gpointer owner);
void settings_clear (Settings *settings);

/* Reads the file again, forgets the last good values, and returns the current ones, which belong to
 * @settings. If the file or a number's range is wrong, it posts an error and returns NULL. */
const GstStructure *settings_restart (Settings *settings);

/* An error starts with the property's name, or with where_is_item () and a colon. That is how it is
 * traced to its place in a file. */
typedef gboolean (*SettingsApply) (gpointer owner, const GstStructure *values, GError **error);

/* Applies changed values, or with @always unchanged ones too. A change that fails is undone with a
 * warning if @has_last_good. Otherwise this posts an error and returns FALSE. */
gboolean settings_apply (
    Settings *settings, SettingsApply apply, gboolean always, gboolean has_last_good);

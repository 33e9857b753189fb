/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's property values, kept in a structure under their own names.
 *
 * Applications set them from any thread. The streaming thread picks up a whole g_object_set () at
 * a time, between frames. */

#pragma once

#include <gst/gst.h>

#define LIVE_PROPERTY (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define STARTUP_PROPERTY (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)

typedef struct {
  GstObject *owner; /* whose lock guards all but @applied */
  GstStructure *values;
  GstStructure *published; /* a change that has yet to be picked up */
  guint64 n_sets, n_published_sets;
  GstStructure *applied; /* the last good ones; the streaming thread's own */
} Settings;

/* Installs the NULL-terminated @properties, for a class whose instances have their Settings at
 * @offset. A class that keeps some properties itself passes the rest on to the next two. */
void settings_install (GObjectClass *klass, gsize offset, GParamSpec *const *properties);
void settings_set_property (GObject *object, guint id, const GValue *value, GParamSpec *property);
void settings_get_property (GObject *object, guint id, GValue *value, GParamSpec *property);
void settings_init (Settings *settings, gpointer owner);
void settings_clear (Settings *settings);

/* Forgets the last good values, and returns the current ones, which belong to @settings. */
const GstStructure *settings_restart (Settings *settings);

typedef gboolean (*SettingsApply) (gpointer owner, const GstStructure *values, GError **error);

/* Applies changed values, or with @always unchanged ones too. A change that fails is undone with a
 * warning if @has_last_good. Otherwise this posts an error and returns FALSE. */
gboolean settings_apply (
    Settings *settings, SettingsApply apply, gboolean always, gboolean has_last_good);

GParamSpec *structures_property (const char *name, const char *nick, const char *blurb);
GParamSpec *numbers_property (const char *name, const char *nick, const char *blurb);
/* Registers the enumeration once. */
GType enum_type (gsize *type, const char *name, const GEnumValue *values);

#define SETTING(values, name, type) g_value_get_##type (gst_structure_get_value (values, name))

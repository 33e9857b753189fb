/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kinds of property that elements have, and how their values are kept in a structure. */

#pragma once

#include <gst/gst.h>

#define LIVE_PROPERTY (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define STARTUP_PROPERTY (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)

GParamSpec *structures_property (const char *name, const char *nick, const char *blurb);
GParamSpec *numbers_property (const char *name, const char *nick, const char *blurb);
/* A string of names with commas between them. */
GParamSpec *names_property (const char *name, const char *nick, const char *blurb);
/* A string that need not be UTF-8. Read it with setting_file_name (). */
GParamSpec *file_name_property (
    const char *name, const char *nick, const char *blurb, const char *usual, GParamFlags flags);
/* Registers the enumeration once. */
GType enum_type (gsize *type, const char *name, const GEnumValue *values);

gboolean property_holds_names (GParamSpec *property);
gboolean property_holds_structures (GParamSpec *property);

/* Puts a value in @values under its property's name, and takes it out again. */
void property_store (GParamSpec *property, const GValue *value, GstStructure *values);
void property_load (GParamSpec *property, const GstStructure *values, GValue *value);

#define SETTING(values, name, type) g_value_get_##type (gst_structure_get_value (values, name))
/* May be NULL. */
const char *setting_file_name (const GstStructure *values, const char *name);

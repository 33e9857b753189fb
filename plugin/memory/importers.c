/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a buffer's importer, and makes caps from all of them. */

#include "importers.h"

#include "tables.h"

#define DECLARE(name) extern const Importer name##_importer;
IMPORTERS (DECLARE)

#define ADDRESS(name) &name##_importer,
static const Importer *const importers[] = { IMPORTERS (ADDRESS) };

const Importer *
importer_for (Import *import)
{
  for (gsize i = 0; i < G_N_ELEMENTS (importers); i++) {
    if (importers[i]->claim (import))
      return importers[i];
  }
  /* The last one takes any memory. */
  g_assert_not_reached ();
}

GstCaps *
importers_caps (gboolean to_paint)
{
  g_autoptr (GstCaps) in_system_memory = supported_caps (to_paint);
  GstCaps *caps = gst_caps_new_empty ();
  for (gsize i = 0; i < G_N_ELEMENTS (importers); i++) {
    const char *feature = importers[i]->caps_feature;
    if (feature)
      gst_caps_append_structure_full (caps,
          gst_structure_copy (gst_caps_get_structure (in_system_memory, 0)),
          gst_caps_features_from_string (feature));
    else
      gst_caps_append (caps, gst_caps_copy (in_system_memory));
  }
  return caps;
}

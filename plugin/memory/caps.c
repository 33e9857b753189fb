/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes caps from the importers, and from the other kinds of memory that map to the host. */

#include "caps.h"

#include "base/errors.h"
#include "importers.h"

typedef struct {
  const char *feature;
  const char *remedy;
  gboolean maps;      /* so the system importer takes it */
  const char *fields; /* that its caps must have for that */
} OtherMemory;

/* The first two are for builds that lack their importers. */
static const OtherMemory others[] = {
  { "memory:CUDAMemory", "cudadownload" },
  { NVMM_FEATURE, "nvvideoconvert ! video/x-raw" },
  { "memory:GLMemory", "gldownload", TRUE, "fields,texture-target={2D,rectangle}" },
  { "memory:VAMemory", "vapostproc ! video/x-raw", TRUE },
  { "memory:DMABuf", DMABUF_REMEDY, TRUE },
  { "memory:VASurface", "vaapipostproc ! video/x-raw" },
  { "memory:VulkanImage", "vulkandownload" },
};

static const OtherMemory *
find_other (const char *feature)
{
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++) {
    if (g_str_equal (others[i].feature, feature))
      return &others[i];
  }
  return NULL;
}

const char *
memory_remedy (const char *feature)
{
  const OtherMemory *other = find_other (feature);
  return other ? other->remedy : "an element that gives system memory";
}

gboolean
check_memory (const char *feature, GError **error)
{
  const OtherMemory *other = find_other (feature);
  gboolean is_taken =
      g_str_equal (feature, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) || (other && other->maps);
  for (const Importer *const *importer = importers; *importer; importer++)
    is_taken |= g_strcmp0 ((*importer)->caps_feature, feature) == 0;
  return is_taken ||
      BAD_VIDEO (error, "This build of the plugin cannot read %s: put %s in front", feature,
          memory_remedy (feature));
}

static void
add_memory (GstCaps *caps, const GstStructure *video, const char *feature, const char *fields)
{
  GstStructure *structure = gst_structure_copy (video);
  g_autoptr (GstStructure) more = fields ? gst_structure_from_string (fields, NULL) : NULL;
  for (gint i = 0; more && i < gst_structure_n_fields (more); i++) {
    const char *name = gst_structure_nth_field_name (more, i);
    gst_structure_set_value (structure, name, gst_structure_get_value (more, name));
  }
  gst_caps_append_structure_full (caps, structure, gst_caps_features_from_string (feature));
}

/* Overlays that travel as meta are no part of the picture, so they can pass. */
static void
allow_overlays (GstCaps *caps)
{
  for (guint i = 0, n = gst_caps_get_size (caps); i < n; i++) {
    const GstStructure *structure = gst_caps_get_structure (caps, i);
    if (!gst_structure_has_name (structure, "video/x-raw"))
      continue;
    GstCapsFeatures *features = gst_caps_features_copy (gst_caps_get_features (caps, i));
    gst_caps_features_add (features, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
    gst_caps_append_structure_full (caps, gst_structure_copy (structure), features);
  }
}

GstCaps *
memory_template_caps (gboolean to_paint)
{
  g_autoptr (GstCaps) in_system_memory = supported_caps (to_paint);
  const GstStructure *video = gst_caps_get_structure (in_system_memory, 0);
  GstCaps *caps = gst_caps_new_empty ();
  for (const Importer *const *importer = importers; *importer; importer++) {
    if ((*importer)->caps_feature)
      add_memory (caps, video, (*importer)->caps_feature, NULL);
  }
  gst_caps_append (caps, gst_caps_copy (in_system_memory));
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++) {
    if (others[i].maps)
      add_memory (caps, video, others[i].feature, others[i].fields);
  }
#if GST_CHECK_VERSION(1, 24, 0)
  add_memory (caps, video, "memory:DMABuf", "fields,format=DMA_DRM");
#endif
  allow_overlays (caps);
  return caps;
}

static gboolean
is_ours (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  gboolean ours = TRUE;
  for (guint i = 0; features && i < gst_caps_features_get_size (features); i++) {
    const OtherMemory *other = find_other (gst_caps_features_get_nth (features, i));
    ours &= !other || !other->maps;
  }
  return ours;
}

GstCaps *
memory_caps_prefer_ours (GstCaps *caps)
{
  g_autoptr (GstCaps) all = caps;
  g_autoptr (GstCaps) ours = gst_caps_copy (all);
  gst_caps_filter_and_map_in_place (ours, is_ours, NULL);
  return gst_caps_is_empty (ours) ? g_steal_pointer (&all) : g_steal_pointer (&ours);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Leaves out the formats that cannot be equalised, and adds grey of the other depth. */

#include "caps.h"

#include "memory/caps.h"
#include "recipe.h"

#define WORDS "video/x-raw,format={GRAY16_LE,GRAY16_BE}"
#define BYTES "video/x-raw,format=GRAY8"

static gboolean
is_equalizable (const GValue *name)
{
  const GstVideoFormat format = gst_video_format_from_string (g_value_get_string (name));
  PixelLayout layout;
  return pixel_layout_for_video (gst_video_format_get_info (format), &layout) &&
      layout_can_be_equalized (&layout);
}

/* DMA_DRM is not in a list, and says what it is only later. */
static gboolean
keep_equalizable (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  const GValue *formats = gst_structure_get_value (structure, "format");
  GValue kept = G_VALUE_INIT;
  if (!GST_VALUE_HOLDS_LIST (formats))
    return TRUE;
  g_value_init (&kept, GST_TYPE_LIST);
  for (guint i = 0; i < gst_value_list_get_size (formats); i++) {
    if (is_equalizable (gst_value_list_get_value (formats, i)))
      gst_value_list_append_value (&kept, gst_value_list_get_value (formats, i));
  }
  gst_structure_take_value (structure, "format", &kept);
  return TRUE;
}

GstCaps *
equalizable_caps (void)
{
  GstCaps *caps = memory_template_caps (TRUE);
  gst_caps_map_in_place (caps, keep_equalizable, NULL);
  return caps;
}

GstCaps *
caps_across_equalizer (GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) here = gst_caps_from_string (direction == GST_PAD_SINK ? WORDS : BYTES);
  g_autoptr (GstCaps) there = gst_caps_from_string (direction == GST_PAD_SINK ? BYTES : WORDS);
  GstCaps *other_depth = gst_caps_make_writable (gst_caps_intersect (caps, here));
  gst_caps_set_value (
      other_depth, "format", gst_structure_get_value (gst_caps_get_structure (there, 0), "format"));
  return gst_caps_merge (gst_caps_ref (caps), other_depth);
}

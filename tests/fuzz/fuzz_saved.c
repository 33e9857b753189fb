/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A saved result, with any bytes changed, is refused or can be read in every way. This program has
 * the plugin built in, so it also runs where GStreamer cannot serialise metas. */

#include <sanitizer/lsan_interface.h>

#include "detect/watch.h"
#include "elements/elements.h"
#include "export/form.h"
#include "export/logformat.h"
#include "export/resultobject.h"
#include "export/savedresult.h"
#include "input.h"
#include "result/sums.h"

GST_PLUGIN_STATIC_DECLARE (cudahistogram);

static GBytes *examples[4];

/* GStreamer's parser leaks an array that it fails to read, and finds a bad name critical. */
static void
excuse_parser (gboolean is_parsing)
{
  (is_parsing ? __lsan_disable : __lsan_enable) ();
  g_log_set_always_fatal (is_parsing ? G_LOG_LEVEL_ERROR : G_LOG_LEVEL_CRITICAL);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
__typeof__ (gst_structure_from_string) __real_gst_structure_from_string,
    __wrap_gst_structure_from_string;
__typeof__ (gst_caps_from_string) __real_gst_caps_from_string, __wrap_gst_caps_from_string;

GstStructure *
__wrap_gst_structure_from_string (const char *text, char **end)
{
  excuse_parser (TRUE);
  GstStructure *structure = __real_gst_structure_from_string (text, end);
  excuse_parser (FALSE);
  return structure;
}

GstCaps *
__wrap_gst_caps_from_string (const char *text)
{
  excuse_parser (TRUE);
  GstCaps *caps = __real_gst_caps_from_string (text);
  excuse_parser (FALSE);
  return caps;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static char *
text_of (const Result *result, const LogFormat *format)
{
  GString *text = g_string_new (NULL);
  format_result (text, (LogStyle){ format, .with_counts = TRUE }, result);
  return g_string_free (text, FALSE);
}

static GBytes *
save_example (const char *settings, const char *caps)
{
  g_autofree char *elements = g_strdup_printf ("cudahistogram %s ! histogramalarm", settings);
  g_autoptr (Rig) rig = rig_new (elements, caps);
  rig_push (rig, rig_frame (rig, 3));
  GstBuffer *frame = rig_frame (rig, 90);
  gst_buffer_memset (frame, 0, 97, 50);
  gst_buffer_add_video_region_of_interest_meta (frame, "dog", 1, 1, 4, 4);
  g_autoptr (GstBuffer) measured = gst_harness_push_and_pull (rig->harness, frame);
  const Result *result = result_in_value (structure_get_result (meta_of (measured)));
  GBytes *saved = result_save (result);
  g_autoptr (Result) loaded = result_load (saved, gst_cuda_histogram_get_type ());
  g_autofree char *before = text_of (result, &json_lines_format),
                  *after = text_of (loaded, &json_lines_format);
  g_assert_cmpstr (before, ==, after);
  return saved;
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  start_fuzzing ();
  GST_PLUGIN_STATIC_REGISTER (cudahistogram);
  examples[0] = save_example ("bins=4", "NV12 16x8");
  examples[1] =
      save_example ("channels=y,hue roi-meta=true regions=\"<[a,width=9]>\"", "I420 16x8");
  examples[2] = save_example ("bins=2 active-area=true", "GRAY16_LE 16x8");
  examples[3] = save_example ("channels=y+u,hsv-h bins=3 metering=1,2 grid-rows=2 "
                              "regions=\"<[a,polygon=<0,0,16,1.5,3,8>]>\"",
      "NV12 16x8");
  /* GStreamer warns of some text that it cannot parse. */
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  return 0;
}

static void
drop_event (gpointer element, GstStructure *event)
{
  gst_structure_free (event);
}

static void
read_in_every_way (Result *result)
{
  g_free (text_of (result, &json_lines_format));
  g_free (text_of (result, &csv_format));
  g_autoptr (GObject) object = result_object_new (result);
  g_autoptr (GstStructure) fields = gst_structure_new_empty ("fields");
  structure_add_result (fields, result, 0, object, COUNTS_ARRAY);

  g_autoptr (GstElement) element = gst_object_ref_sink (gst_bin_new (NULL));
  g_auto (GValue) usual = G_VALUE_INIT;
  g_autoptr (GArray) rules = rules_new (g_value_init (&usual, GST_TYPE_ARRAY), NULL);
  Watch *watch = watch_new ((Outlet){ element, drop_event, result->stream });
  watch_set_rules (watch, rules);
  watch_observe (watch, result);
  watch_observe (watch, result);
  watch_free (watch);

  Sum sum = { 0 };
  if (result_can_be_summed (result) && sum_add (&sum, result, TRUE, NULL))
    result_unref (sum_take (&sum, TRUE, NULL));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  Input input = { data, size };
  GByteArray *bytes = g_bytes_unref_to_array (g_bytes_ref (TAKE_ONE_OF (&input, examples)));
  for (guint n = take_byte (&input) % 4; n-- > 0;) {
    const guint high = take_byte (&input), at = (high << 8 | take_byte (&input)) % bytes->len;
    bytes->data[at] = (guint8) take_byte (&input);
  }
  g_autoptr (GBytes) damaged = g_byte_array_free_to_bytes (bytes);
  g_autoptr (Result) result = result_load (damaged, gst_cuda_histogram_get_type ());
  if (result)
    read_in_every_way (result);
  return 0;
}

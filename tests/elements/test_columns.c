/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ways to read a result all give the same: regions, columns, JSON, logs and accessors. */

#include <gst/histogram/histogram.h>
#include <math.h>

#include "logs.h"
#include "rig.h"

#define CHANNELS "y,u,v,r,g,b,maxrgb,hue,diff"
#define N_CHANNELS 9
/* With an empty region, zones and a detection, so that columns have nulls in them. */
#define ELEMENT                                                                       \
  "cudahistogram stream-name=door channels=" CHANNELS " bins=5 percentiles=<0.5,50> " \
  "regions=<[All],[empty,width=0],[face,x=3,y=1,width=21,height=9]> grid-columns=3 "  \
  "grid-rows=2 roi-meta=true channel-bins=<[u,edges=<9,99,200>],[v,lower=50,upper=150,bins=7]>"
#define N_REGIONS 10

static const char *const all_caps[] = { "I420 48x20", "P010_10LE 48x20,colorimetry=bt2100-pq",
  "BGRx 31x17" };

static GstBuffer *
noise_frame (Rig *rig)
{
  GRand *rand = g_rand_new_with_seed (rig->n_pushed);
  GstBuffer *buffer = rig_frame (rig, 0);
  for (gsize i = 0; i < rig->info.size; i++)
    gst_buffer_memset (buffer, i, g_rand_int (rand), 1);
  gst_buffer_add_video_region_of_interest_meta (buffer, "dog", 4, 2, 9, 6)->id = -7;
  g_rand_free (rand);
  return buffer;
}

static GObject *
result_of (const GstStructure *fields)
{
  return g_value_get_object (gst_structure_get_value (fields, "result"));
}

static GBytes *
column_of (const GstStructure *fields, const char *name)
{
  GBytes *column = NULL;
  g_signal_emit_by_name (result_of (fields), "get-column", name, &column);
  return column;
}

static gint
index_of (const GstStructure *fields, const char *name)
{
  gint index = -2;
  g_signal_emit_by_name (result_of (fields), "find-region", name, &index);
  return index;
}

static char *
json_of (const GstStructure *fields)
{
  char *json = NULL;
  g_signal_emit_by_name (result_of (fields), "to-json", &json);
  return json;
}

static GPtrArray *
regions_of (const GstStructure *fields)
{
  GPtrArray *regions = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_structure_free);
  for (guint i = 0; i < (guint) number_of (fields, "n-regions"); i++)
    g_ptr_array_add (regions, region_of (fields, i));
  return regions;
}

static void
assert_same_number (const char *name, guint region, gdouble found, gdouble wanted)
{
  if (found != wanted && !(isnan (found) && isnan (wanted)))
    g_error ("%s of region %u is %.17g, not %.17g", name, region, found, wanted);
}

static void
check_column (const GstStructure *fields, const GPtrArray *regions, const char *name)
{
  g_autoptr (GBytes) column = column_of (fields, name);
  if (!column)
    g_error ("there is no column %s", name);
  const guint8 *next = g_bytes_get_data (column, NULL), *end = next + g_bytes_get_size (column);
  for (guint i = 0; i < regions->len; i++) {
    g_assert_true (next < end);
    if (g_str_has_suffix (name, "-counts")) {
      GBytes *counts = g_value_get_boxed (gst_structure_get_value (regions->pdata[i], name));
      const gsize size = g_bytes_get_size (counts);
      g_assert_cmpmem (
          next, MIN (size, (gsize) (end - next)), g_bytes_get_data (counts, NULL), size);
      next += size;
    } else {
      assert_same_number (name, i, GST_READ_DOUBLE_LE (next), number_of (regions->pdata[i], name));
      next += sizeof (gdouble);
    }
  }
  g_assert_true (next == end);
}

static void
check_all_columns (const GstStructure *fields)
{
  g_autoptr (GPtrArray) regions = regions_of (fields);
  g_assert_cmpuint (regions->len, >=, N_REGIONS - 1);
  /* Between them, the first region and the last have every field. */
  for (guint i = 0; i < regions->len; i += regions->len - 1) {
    for (gint n = 0; n < gst_structure_n_fields (regions->pdata[i]); n++) {
      const char *name = gst_structure_nth_field_name (regions->pdata[i], n);
      const GType type = gst_structure_get_field_type (regions->pdata[i], name);
      if (type != G_TYPE_STRING && type != GST_TYPE_ARRAY)
        check_column (fields, regions, name);
    }
  }
  /* It is a field even on a first frame, where it is null in every region. */
  check_column (fields, regions, "diff-mean");
  g_assert_true (isnan (number_of (regions->pdata[1], "y-mean")));

  static const char *const unknown[] = { "", "y", "y-", "mean", "-mean", "y-means", "y-p51",
    "sat-mean", "sat-counts", "exposure-" };
  for (gsize i = 0; i < G_N_ELEMENTS (unknown); i++)
    g_assert_null (column_of (fields, unknown[i]));
}

static void
test_columns_match_regions (void)
{
  static const char *const settings[] = { "", "message-counts=none", "interval=80000000" };
  for (gsize i = 0; i < G_N_ELEMENTS (all_caps) * G_N_ELEMENTS (settings); i++) {
    g_autofree char *description =
        g_strconcat (ELEMENT " ", settings[i / G_N_ELEMENTS (all_caps)], NULL);
    g_autoptr (Rig) rig = rig_new (description, all_caps[i % G_N_ELEMENTS (all_caps)]);
    guint n_messages = 0;
    for (int frame = 0; frame < 3; frame++) {
      g_autoptr (GstBuffer) buffer = gst_harness_push_and_pull (rig->harness, noise_frame (rig));
      check_all_columns (meta_of (buffer));
      for (GstStructure *message; (message = rig_message (rig)); n_messages++) {
        check_all_columns (message);
        gst_structure_free (message);
      }
    }
    g_assert_cmpuint (n_messages, >, 0);
  }
}

static void
test_columns_have_known_values (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram grid-rows=2 bins=2", "GRAY8 4x2");
  GstBuffer *buffer = rig_frame (rig, 10);
  gst_buffer_memset (buffer, 4, 200, 4);
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  g_autoptr (GBytes) means = column_of (fields, "y-mean"), counts = column_of (fields, "y-counts");
  static const guint8 mean_bytes[3][8] = { { [5] = 0x40, 0x5a, 0x40 }, { [6] = 0x24, 0x40 },
    { [6] = 0x69, 0x40 } },
                      count_bytes[6][8] = { { 4 }, { 4 }, { 4 }, { 0 }, { 0 }, { 4 } };
  g_assert_cmpmem (
      g_bytes_get_data (means, NULL), g_bytes_get_size (means), mean_bytes, sizeof mean_bytes);
  g_assert_cmpmem (
      g_bytes_get_data (counts, NULL), g_bytes_get_size (counts), count_bytes, sizeof count_bytes);
}

static void
test_find_region (void)
{
  static const struct {
    const char *name;
    gint index;
  } cases[] = { { "All", 0 }, { "all", 0 }, { "empty", 1 }, { "FACE", 2 }, { "zone-0-0", 3 },
    { "Zone-1-2", 8 }, { "detection-0", 9 }, { "DETECTION-0", 9 }, { "frame", -1 }, { "", -1 },
    { "fac", -1 }, { "faces", -1 }, { "zone-2-0", -1 }, { "zone-0-3", -1 }, { "zone-0-00", -1 },
    { "detection-1", -1 }, { "dog", -1 } };
  g_autoptr (Rig) rig = rig_new (ELEMENT, all_caps[0]);
  g_autoptr (GstStructure) fields = rig_measure (rig, noise_frame (rig));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (index_of (fields, cases[i].name), ==, cases[i].index);
}

/* Logs three frames, and keeps their messages, which outlive the elements. */
static GStrv
log_frames (const char *caps, const char *log_settings, GstStructure *messages[3])
{
  g_autofree char *path = log_path_new (),
                  *description = g_strdup_printf (
                      ELEMENT " ! histogramlog location=%s %s", path, log_settings);
  Rig *rig = rig_new (description, caps);
  for (int i = 0; i < 3; i++)
    messages[i] = rig_measure (rig, noise_frame (rig));
  rig_free (rig);
  return log_take_lines (path);
}

static void
test_json_is_the_logs_line (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (all_caps); i++) {
    GstStructure *messages[3];
    g_auto (GStrv) lines = log_frames (all_caps[i], "", messages);
    g_assert_cmpuint (g_strv_length (lines), ==, 3);
    for (int frame = 0; frame < 3; frame++) {
      g_autofree char *json = json_of (messages[frame]);
      g_assert_cmpstr (json, ==, lines[frame]);
      gst_structure_free (messages[frame]);
    }
  }
}

/* No cell here has a comma. */
static gdouble
csv_number (GStrv lines, guint row, const char *column)
{
  g_auto (GStrv) names = g_strsplit (lines[0], ",", -1),
                 cells = g_strsplit (lines[1 + row], ",", -1);
  guint i = 0;
  while (!g_str_equal (names[i], column))
    i++;
  return *cells[i] ? g_ascii_strtod (cells[i], NULL) : NAN;
}

static void
check_logged_frame (const GstStructure *message, const char *json, GStrv csv, guint first_row)
{
  static const char *const statistics[] = { "mean", "stddev", "entropy" };
  static const char *const measures[][2] = { { "exposure", "level" }, { "exposure", "ev-error" },
    { "white-balance", "red-gain" } };
  g_autoptr (GPtrArray) regions = regions_of (message);
  g_auto (GStrv) channels = g_strsplit (CHANNELS, ",", -1);
  for (gsize s = 0; s < G_N_ELEMENTS (statistics); s++) {
    g_autoptr (GArray) numbers = json_numbers (json, statistics[s]);
    g_assert_cmpuint (numbers->len, ==, (gsize) N_REGIONS * N_CHANNELS);
    for (guint i = 0; i < numbers->len; i++) {
      g_autofree char *name = g_strjoin ("-", channels[i % N_CHANNELS], statistics[s], NULL);
      const gdouble wanted = number_of (regions->pdata[i / N_CHANNELS], name);
      assert_same_number (name, i / N_CHANNELS, g_array_index (numbers, gdouble, i), wanted);
      assert_same_number (
          name, i / N_CHANNELS, csv_number (csv, first_row + i, statistics[s]), wanted);
    }
  }
  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++) {
    g_autoptr (GArray) numbers = json_numbers (json, measures[m][1]);
    g_autofree char *name = g_strjoin ("-", measures[m][0], measures[m][1], NULL);
    g_assert_cmpuint (numbers->len, ==, N_REGIONS);
    for (guint i = 0; i < N_REGIONS; i++) {
      const gdouble wanted = number_of (regions->pdata[i], name);
      assert_same_number (name, i, g_array_index (numbers, gdouble, i), wanted);
      assert_same_number (name, i, csv_number (csv, first_row + i * N_CHANNELS, name), wanted);
    }
  }
}

static void
test_logged_numbers_read_back_exactly (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (all_caps); i++) {
    GstStructure *messages[3], *again[3];
    g_auto (GStrv) json = log_frames (all_caps[i], "", messages),
                   csv = log_frames (all_caps[i], "format=csv", again);
    for (guint frame = 0; frame < 3; frame++) {
      check_logged_frame (messages[frame], json[frame], csv, frame * N_REGIONS * N_CHANNELS);
      gst_structure_free (messages[frame]);
      gst_structure_free (again[frame]);
    }
  }
}

static void
test_accessors (void)
{
  g_autoptr (Rig) rig = rig_new (ELEMENT, all_caps[0]);
  g_autoptr (GstBuffer) buffer = gst_harness_push_and_pull (rig->harness, noise_frame (rig));
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
  const GstStructure *fields = gst_message_get_structure (message);
  g_autoptr (GBytes) wanted_column = column_of (fields, "u-counts");
  g_autofree char *wanted_json = json_of (fields);

  for (int i = 0; i < 2; i++) {
    g_autoptr (GstHistogramReport) report =
        i ? gst_histogram_report_from_buffer (buffer) : gst_histogram_report_from_message (message);
    g_autoptr (GBytes) column = gst_histogram_report_get_column (report, "u-counts");
    g_autofree char *json = gst_histogram_report_to_json (report);
    g_assert_cmpstr (gst_histogram_report_get_stream (report), ==, "door");
    g_assert_true (g_bytes_equal (column, wanted_column));
    g_assert_null (gst_histogram_report_get_column (report, "w-counts"));
    g_assert_cmpint (gst_histogram_report_find_region (report, "Face"), ==, 2);
    g_assert_cmpint (gst_histogram_report_find_region (report, "nose"), ==, -1);
    g_assert_cmpstr (json, ==, wanted_json);
  }
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("columns-match-regions", test_columns_match_regions);
  add_for_each_backend ("columns-have-known-values", test_columns_have_known_values);
  add_for_each_backend ("json-is-the-logs-line", test_json_is_the_logs_line);
  g_test_add_func ("/find-region", test_find_region);
  g_test_add_func ("/logged-numbers-read-back-exactly", test_logged_numbers_read_back_exactly);
  g_test_add_func ("/accessors", test_accessors);
  return rig_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Settings files. */

#include <glib/gstdio.h>
#include <gst/base/gstbasetransform.h>

#include "rig.h"

#define CAPS "I420 32x16"

static char *path;

static void
write_file (const char *text)
{
  g_assert_true (
      g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

/* @description has FILE where the path goes. */
static char *
with_path (const char *description)
{
  GString *text = g_string_new (description);
  g_string_replace (text, "FILE", path, 0);
  return g_string_free (text, FALSE);
}

static Rig *
rig_with_file (const char *description, const char *text)
{
  g_autofree char *elements = with_path (description);
  write_file (text);
  return rig_new (elements, CAPS);
}

static char *
json_of_noise (Rig *rig)
{
  gst_harness_set_live (rig->harness, FALSE); /* or it would have a wall time */
  GstBuffer *frame = rig_frame (rig, 0);
  for (gsize i = 0; i < rig->info.size; i++)
    gst_buffer_memset (frame, i, (guint8) (i * i / 7), 1);
  g_autoptr (GstStructure) fields = rig_measure (rig, frame);
  char *json = NULL;
  g_signal_emit_by_name (
      g_value_get_object (gst_structure_get_value (fields, "result")), "to-json", &json);
  return json;
}

static void
assert_same_result (const char *text, const char *properties)
{
  g_autofree char *description = g_strconcat ("cudahistogram name=h ", properties, NULL);
  g_autoptr (Rig) filed = rig_with_file ("cudahistogram name=h config=FILE", text);
  g_autoptr (Rig) direct = rig_new (description, CAPS);
  g_autofree char *found = json_of_noise (filed), *expected = json_of_noise (direct);
  g_assert_cmpstr (found, ==, expected);
}

static void
test_as_people_write_it (void)
{
  static const char *const texts[] = {
    "[cudahistogram]\nchannels=y,v\ngrid-rows=10\npercentiles=5,99.5\n[region a]\nx=10\n",
    ("\xef\xbb\xbf[cudahistogram]\r\nchannels = y; v\r\ngrid-rows = 010\r\npercentiles = 5; "
     "99.5;\r\n"
     "\r\n[region a]\r\nx = 010"),
    "[cudahistogram]\rchannels=y,v\rgrid-rows=10\rpercentiles=5,99.5\r[region a]\rx=10\r",
    ("# Two\n; comments\n [ Region  a ] \n\tX\t=\t+10.0 \n[CudaHistogram]\nChannels = \"Y, V\"\n"
     "grid_rows\u00a0=\u00a0'1e1'\npercentiles = 5, 99.5,\n[histogramlog]\nbins = its own "
     "business\n"),
  };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_same_result (
        texts[i], "channels=y,v grid-rows=10 percentiles=\"<5,99.5>\" regions=\"<[a,x=10]>\"");
  assert_same_result ("", "");
  assert_same_result (
      "[cudahistogram]\nstream-name = \"Tür #1 ; 007\"", "stream-name=\"Tür #1 ; 007\"");
}

/* The same random settings in both forms. */
typedef struct {
  GString *file, *properties;
} Twins;

static const char *
either (const char *one, const char *other)
{
  return g_test_rand_bit () ? one : other;
}

static void
draw_number (Twins *twins, const char *before, const char *key, gint lowest, gint highest)
{
  if (g_test_rand_bit ())
    return;
  const gint number = g_test_rand_int_range (lowest, highest + 1);
  g_string_append_printf (twins->file, "%s%s%0*d%s", key, either ("=", " = "),
      g_test_rand_int_range (1, 5), number, either ("\n", " \r\n"));
  g_string_append_printf (twins->properties, "%s%s=%d", before, key, number);
}

static void
draw_rising_list (Twins *twins, const char *before, const char *key, const char *quote)
{
  if (g_test_rand_bit ())
    return;
  const char *separator = either (either (",", ", "), either (";", " ; "));
  g_string_append_printf (twins->file, "%s = 0", key);
  g_string_append_printf (twins->properties, "%s%s=%s<0.0", before, key, quote);
  for (gint tenths = 1; (tenths += g_test_rand_int_range (1, 400)) < 1000;) {
    g_string_append_printf (twins->file, "%s%d.%d", separator, tenths / 10, tenths % 10);
    g_string_append_printf (twins->properties, ",%d.%d", tenths / 10, tenths % 10);
  }
  g_string_append_printf (twins->file, "%s100\n", separator);
  g_string_append_printf (twins->properties, ",100.0>%s", quote);
}

static void
draw_regions (Twins *twins)
{
  const gint n = g_test_rand_int_range (1, 5);
  g_string_append (twins->properties, " regions=\"<");
  for (gint i = 0; i < n; i++) {
    g_string_append_printf (twins->file, "[region r%d]\n", n - i);
    g_string_append_printf (twins->properties, "%s[r%d", i ? "," : "", n - i);
    draw_number (twins, ",", "x", -4, 20);
    draw_number (twins, ",", "y", -4, 10);
    draw_number (twins, ",", "width", 5, 40);
    draw_number (twins, ",", "height", 5, 20);
    g_string_append_c (twins->properties, ']');
  }
  g_string_append (twins->properties, ">\"");
}

static void
test_agrees_with_properties (void)
{
  for (guint round = 0; round < test_rounds (60); round++) {
    g_autoptr (GString) file = g_string_new ("[cudahistogram]\n"), properties = g_string_new ("");
    Twins twins = { file, properties };
    draw_number (&twins, " ", "bins", 0, 300);
    draw_number (&twins, " ", "lower", -20, 100);
    draw_number (&twins, " ", "upper", 101, 300);
    draw_number (&twins, " ", "grid-columns", 0, 9);
    draw_number (&twins, " ", "step-x", 1, 12);
    draw_rising_list (&twins, " ", "percentiles", "\"");
    draw_regions (&twins);
    g_string_append (file, "[channel u]\n");
    g_string_append (properties, " channel-bins=\"<[u");
    draw_number (&twins, ",", "bins", 1, 20);
    draw_rising_list (&twins, ",", "edges", "");
    g_string_append (properties, "]>\"");
    assert_same_result (file->str, properties->str);
  }
}

/* Text for a value that is not the default, or NULL for a property that has no key. */
static char *
unusual_text (GParamSpec *property)
{
  if (!(property->flags & G_PARAM_WRITABLE) || g_str_equal (property->name, "config") ||
      g_type_is_a (GST_TYPE_BASE_TRANSFORM, property->owner_type) ||
      property->value_type == GST_TYPE_ARRAY)
    return NULL;
  if (G_IS_PARAM_SPEC_BOOLEAN (property))
    return g_strdup (G_PARAM_SPEC_BOOLEAN (property)->default_value ? "false" : "true");
  if (G_IS_PARAM_SPEC_ENUM (property)) {
    const GParamSpecEnum *choice = G_PARAM_SPEC_ENUM (property);
    const GEnumValue *values = choice->enum_class->values;
    return g_strdup (values[values[0].value == choice->default_value].value_nick);
  }
  if (G_IS_PARAM_SPEC_UINT64 (property))
    return g_strdup ("9007199254740993");
  return g_strdup (G_IS_PARAM_SPEC_DOUBLE (property) ? "0.125" : "9");
}

static void
test_every_property_has_a_key (void)
{
  g_autolist (GstPluginFeature) factories =
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), "cudahistogram");
  g_assert_cmpuint (g_list_length (factories), >=, 5);
  for (const GList *item = factories; item; item = item->next) {
    g_autoptr (GstElement) filed =
        gst_object_ref_sink (gst_element_factory_create (item->data, NULL));
    g_autoptr (GstElement) direct =
        gst_object_ref_sink (gst_element_factory_create (item->data, NULL));
    guint n;
    g_autofree GParamSpec **properties =
        g_object_class_list_properties (G_OBJECT_GET_CLASS (filed), &n);
    for (guint i = 0; i < n; i++) {
      const char *name = properties[i]->name;
      g_autofree char *unusual = unusual_text (properties[i]);
      if (!unusual)
        continue;
      g_autofree char *text =
          g_strdup_printf ("[%s]\n%s = %s", GST_OBJECT_NAME (item->data), name, unusual);
      g_auto (GValue) found = G_VALUE_INIT, expected = G_VALUE_INIT;
      write_file (text);
      g_object_set (filed, "config", path, NULL);
      gst_util_set_object_arg (G_OBJECT (direct), name, unusual);
      g_object_get_property (G_OBJECT (filed), name, &found);
      g_object_get_property (G_OBJECT (direct), name, &expected);
      g_assert_cmpint (gst_value_compare (&found, &expected), ==, GST_VALUE_EQUAL);
      g_assert_false (g_param_value_defaults (properties[i], &found));
    }
  }
}

static void
test_a_property_wins (void)
{
  static const char *const orders[] = {
    "cudahistogram config=FILE bins=256 regions=\"<[mine]>\"",
    "cudahistogram bins=256 regions=\"<[mine]>\" config=FILE",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (orders); i++) {
    g_autoptr (Rig) rig =
        rig_with_file (orders[i], "[cudahistogram]\nbins=2\ngrid-rows=2\n[region a]\n[region b]");
    g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 200));
    g_assert_cmpuint (count_of (fields, "y-counts", 200), ==, 512);
    assert_text (fields, "region-name", "mine");
    assert_number (fields, "n-regions", 3);
  }
}

static guint
bins_of (const GstStructure *fields)
{
  return gst_value_array_get_size (gst_structure_get_value (fields, "y-counts"));
}

static void
expect_bins (Rig *rig, const char *warning, guint expected)
{
  guint property;
  rig_push (rig, rig_frame (rig, 0));
  if (warning)
    assert_posted (rig->bus, GST_MESSAGE_WARNING, warning);
  g_autoptr (GstStructure) fields = rig_message (rig);
  g_object_get (rig->element, "bins", &property, NULL);
  g_assert_cmpuint (bins_of (fields), ==, expected);
  g_assert_cmpuint (property, ==, expected);
}

static void
test_changes_while_playing (void)
{
  g_autoptr (Rig) rig = rig_with_file ("cudahistogram config=FILE", "[cudahistogram]\nbins=2");
  write_file ("[cudahistogram]\nbins=3");
  expect_bins (rig, NULL, 2);
  rig_set (rig, "config", path);
  expect_bins (rig, NULL, 3);

  write_file ("[cudahistogram]\nbins=4\n[region a]\nx=left");
  rig_set (rig, "config", path);
  expect_bins (rig, "[region a]: x=left must be a whole number", 3);
  g_object_set (rig->element, "config", "absent.ini", "bins", 5, NULL);
  expect_bins (rig, "absent.ini cannot be read: No such file or directory; keeping the last", 3);
  g_autofree char *config = NULL;
  g_object_get (rig->element, "config", &config, NULL);
  g_assert_cmpstr (config, ==, path);

  write_file ("[cudahistogram]\nbins=6");
  rig_restart (rig);
  rig_set_caps (rig, CAPS);
  expect_bins (rig, NULL, 6);
  g_object_set (rig->element, "config", NULL, NULL);
  expect_bins (rig, NULL, 256);
}

static void
test_one_file_for_a_pipeline (void)
{
  g_autoptr (Rig) rig = rig_with_file ("cudahistogram config=FILE ! histogramalarm config=FILE",
      "[cudahistogram]\npost-messages = no\n[region top]\nheight = 8\n"
      "[region bottom]\nunit = fraction\ny = 0.5\n"
      "[alarm 007 dark]\nkind = black\nregion = bottom\nhold = 0\nseverity = note");
  GstBuffer *frame = rig_frame (rig, 128);
  gst_buffer_memset (frame, 256, 16, 256);
  g_autoptr (GstStructure) alarm = rig_measure (rig, frame);
  assert_text (alarm, "alarm", "black");
  assert_text (alarm, "name", "007 dark");
  assert_text (alarm, "severity", "note");
  assert_text (alarm, "region", "bottom");
  assert_no_message (rig);
}

/* The first error of a pipeline that has the file in every element, or NULL if it plays through. */
static char *
error_of_pipeline (const char *settings)
{
  g_autofree char *general =
      g_strconcat ("videotestsrc num-buffers=1 ! video/x-raw,format=I420,"
                   "width=32,height=16 ! cudahistogram backend=cpu config=FILE ",
          settings,
          " ! histogramalarm config=FILE ! histogramlog location=/dev/null config=FILE ! "
          "histogramscope backend=cpu config=FILE ! fakesink",
          NULL);
  g_autofree char *description = with_path (general);
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  g_autoptr (GError) error = NULL;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  return error ? g_strdup (error->message) : NULL;
}

static void
expect_error (const char *text, const char *words)
{
  write_file (text);
  g_autofree char *message = error_of_pipeline (""), *expected = with_path (words);
  if (!message || !strstr (message, expected))
    g_error ("\"%s\" does not say \"%s\"", message ? message : "(no error)", expected);
}

static void
test_bad_syntax (void)
{
  static const char *const cases[][2] = {
    { "bins=2", "FILE:1: bins comes before any [group]" },
    { "\n[cudahistogram", "FILE:2: \"[cudahistogram\" must be a group's name in brackets" },
    { "[cudahistogram] # main", "with no comment after it" },
    { "[cudahistogram]\r\nbins: 2",
        "FILE:2, [cudahistogram]: \"bins: 2\" must be a [group], a key" },
    { "[histogram]", "FILE:1, [histogram]: there is no such group; choose from: [cudahistogram]" },
    { "[region]", "FILE:1, [region]: there is no such group" },
    { "[cudahistogram one]", "FILE:1, [cudahistogram one]: there is no such group" },
    { "[region a]\nx=1\n[Region  A]\ny=1", "FILE:3, [Region A]: this group comes twice" },
    { "[region a]\nx=8\nX=16", "FILE:3, [region a]: x comes twice" },
    { "[cudahistogram]\nstep-x=1\nstep_x=1", "FILE:3, [cudahistogram]: step-x comes twice" },
    { "[cudahistogram]\nstream-name = a # b", "stream-name=a # b: a comment needs a line" },
    { "[cudahistogram]\nstream-name = a ; b", "stream-name=a ; b: a comment needs a line" },
    { "[cudahistogram]\nbins = 2 ; few", "; a comment needs a line" },
    { "[histogramlog]\nlocation = C:\\logs",
        "FILE:2, [histogramlog]: location has a lone backslash" },
    { "\xff\xfe[", "FILE is not UTF-8 text" },
    { "# T\xfcr", "FILE is not UTF-8 text" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    expect_error (cases[i][0], cases[i][1]);
}

static void
test_bad_keys_and_values (void)
{
  static const char *const cases[][2] = {
    { "[cudahistogram]\nbin=2", "FILE:2, [cudahistogram]: there is no key \"bin\"; choose from: " },
    { "[cudahistogram]\nbins[de]=2", "there is no key \"bins[de]\"" },
    { "[cudahistogram]\nconfig=other.ini", "there is no key \"config\"" },
    { "[cudahistogram]\nactive-backend=cpu", "there is no key \"active-backend\"" },
    { "[cudahistogram]\nregions=<[a]>", "regions is no key; write a [region NAME] group" },
    { "[cudahistogram]\nbins=65537", "bins=65537 must be a whole number from 0 to 65536" },
    { "[cudahistogram]\nbins=", "bins= must be a whole number" },
    { "[cudahistogram]\nbins=0x10", "bins=0x10 must be a whole number" },
    { "[cudahistogram]\nlower=nan", "lower=nan must be a finite number" },
    { "[cudahistogram]\nlower=1e999", "lower=1e999 must be a finite number" },
    { "[cudahistogram]\nedges=1,,2", "FILE:2, [cudahistogram]: edges= must be a finite number" },
    { "[cudahistogram]\npercentiles=2,5; 50", "percentiles=2,5; 50 may have a decimal comma" },
    { "[cudahistogram]\npercentiles=2,5, 50", "percentiles=2,5, 50 may have a decimal comma" },
    { "[cudahistogram]\npercentiles=101", "FILE, [cudahistogram]: percentiles: percentile=101" },
    { "[cudahistogram]\nchannels=y;q", "FILE, [cudahistogram]: channels=y,q, on I420" },
    { "[cudahistogram]\nlower=300", "lower=300, upper=256" },
    { "[cudahistogram]\nlower=300", "(with the settings in FILE, [cudahistogram])" },
    { "[histogramlog]\nsummary=maybe", "FILE:2, [histogramlog]: summary=maybe must be true or" },
    { "[histogramlog]\ninterval=1s", "FILE:2, [histogramlog]: interval=1s must be a whole number" },
    { "[histogramscope]\nsize=0,5",
        "size=0,5 must be a number from 0.05 to 1; write it like 1234.5" },
    { "[histogramscope]\nmode=wave",
        "FILE:2, [histogramscope]: there is no mode \"wave\"; choose" },
    { "[region a]\n[region a:b]\nwidht=4", "FILE:2, [region a:b]: there is no field \"widht\"" },
    { "[region front door]", "FILE:1, [region front door]: the name \"front door\" must be" },
    { "[channel hue]", "FILE:1, [channel hue]: there is no counted channel \"hue\"" },
    { "[alarm a]\nhold=1", "FILE:1, [alarm a]: the key kind is missing" },
    { "[alarm a]\nkind=", "FILE:2, [alarm a]: the kind \"\" must be" },
    { "[alarm a]\nkind=blak", "FILE:1, [alarm a]: unknown kind: there is no alarm \"blak\"" },
    { "[alarm a]\nkind=black\nname=b", "FILE:3, [alarm a]: name is no key" },
    { "[alarm a]\nkind=black\nhold=-1", "FILE:1, [alarm a]: hold=-1 must be a number" },
    { "[alarm a]\nkind=black\nregion=b", "FILE:1, [alarm a]: there is no region \"b\"" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    expect_error (cases[i][0], cases[i][1]);

  write_file ("[cudahistogram]\nchannels=y");
  g_autofree char *not_the_files = error_of_pipeline ("channels=q");
  g_assert_true (g_str_has_prefix (not_the_files, "channels=q"));
  g_assert_null (strstr (not_the_files, path));
  g_autofree char *folder = error_of_pipeline ("config=/");
  g_assert_cmpstr (folder, ==, "config: / is not a regular file");
}

static void
test_name_in_latin_1 (void)
{
  g_autofree char *latin = g_strconcat (path, "\xfc", NULL), *config = NULL;
  g_autoptr (Rig) rig = rig_new ("cudahistogram", CAPS);
  g_assert_true (g_file_set_contents (latin, "[cudahistogram]\nbins=7", -1, NULL));
  g_object_set (rig->element, "config", latin, NULL);
  g_remove (latin);
  expect_bins (rig, NULL, 7);
  g_object_get (rig->element, "config", &config, NULL);
  g_assert_cmpstr (config, ==, latin);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_close (g_file_open_tmp ("settings-XXXXXX.ini", &path, NULL), NULL);
  g_test_add_func ("/config/as-people-write-it", test_as_people_write_it);
  g_test_add_func ("/config/agrees-with-properties", test_agrees_with_properties);
  g_test_add_func ("/config/every-property-has-a-key", test_every_property_has_a_key);
  g_test_add_func ("/config/a-property-wins", test_a_property_wins);
  g_test_add_func ("/config/changes-while-playing", test_changes_while_playing);
  g_test_add_func ("/config/one-file-for-a-pipeline", test_one_file_for_a_pipeline);
  g_test_add_func ("/config/bad-syntax", test_bad_syntax);
  g_test_add_func ("/config/bad-keys-and-values", test_bad_keys_and_values);
  g_test_add_func ("/config/name-in-latin-1", test_name_in_latin_1);
  const int status = rig_run ();
  g_remove (path);
  g_free (path);
  return status;
}

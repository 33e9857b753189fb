/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Properties with any names, types and values. They are built as values, because the text form is
 * GStreamer's to parse. And settings files, of likely words and any bytes. */

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "input.h"

static const char *const words[] = { "y", "U", "hue", "diff", "r", "a", "x", "width", "height",
  "unit", "fraction", "pixel", "bins", "lower", "upper", "edges", "black", "freeze", "cut",
  "color-cast", "illegal-levels", "region", "hold", "threshold", "level", "hysteresis", "frame",
  "zone-0-0", "no-signal", "bars", "blank", "fade", "gamut", "flash", "light-level", "blur",
  "moved", "measure", "field", "above", "below", "shorter-than", "part", "inside", "ends", "drop",
  "detail", "y-p99", "hue-p1e1", "y-p", "u-counts", "gamut-mean", "exposure-level",
  "white-balance-red-gain", "light-max-cll", "region-id", "polygon", "invert", "mask", "hsv-h",
  "hsv-s", "metered-level", "center", "spot", "average" };

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  start_fuzzing ();
  return 0;
}

static gdouble
take_double (Input *input)
{
  static const gdouble edges[] = { 0.5, 1e-300, -1e300, G_MAXDOUBLE, 0.1, 99.9, 1e18, -0.0 };
  return take_byte (input) % 2 ? TAKE_ONE_OF (input, edges) : take_int (input);
}

static void
take_numbers (Input *input, GValue *array)
{
  g_value_init (array, GST_TYPE_ARRAY);
  for (guint n = take_byte (input) % 9; n > 0; n--) {
    GValue item = G_VALUE_INIT;
    g_value_set_double (g_value_init (&item, G_TYPE_DOUBLE), take_double (input));
    gst_value_array_append_and_take_value (array, &item);
  }
}

static void
take_field (Input *input, GValue *value)
{
  static const gdouble not_finite[] = { NAN, INFINITY, -INFINITY };
  const guint type = take_byte (input) % 6;
  if (type == 0)
    g_value_set_int (g_value_init (value, G_TYPE_INT), take_int (input));
  else if (type <= 2)
    g_value_set_double (g_value_init (value, G_TYPE_DOUBLE),
        type == 1 ? take_double (input) : TAKE_ONE_OF (input, not_finite));
  else if (type == 3)
    g_value_set_string (g_value_init (value, G_TYPE_STRING),
        take_byte (input) % 9 ? TAKE_ONE_OF (input, words) : NULL);
  else if (type == 4)
    g_value_init (value, take_byte (input) % 2 ? GST_TYPE_FRACTION : G_TYPE_BOOLEAN);
  else
    take_numbers (input, value);
}

static void
take_structures (Input *input, GValue *array)
{
  g_value_init (array, GST_TYPE_ARRAY);
  for (guint n = take_byte (input) % 4; n > 0; n--) {
    GstStructure *structure =
        take_byte (input) % 16 ? gst_structure_new_empty (TAKE_ONE_OF (input, words)) : NULL;
    for (guint fields = structure ? take_byte (input) % 5 : 0; fields > 0; fields--) {
      GValue field = G_VALUE_INIT;
      take_field (input, &field);
      gst_structure_take_value (structure, TAKE_ONE_OF (input, words), &field);
    }
    GValue item = G_VALUE_INIT;
    g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE), structure);
    gst_value_array_append_and_take_value (array, &item);
  }
}

/* Of a list of channels or of weights. */
static void
take_item (Input *input, GString *text)
{
  static const char marks[] = { ',', '+', ',', '+', ';', ' ' };
  if (take_byte (input) % 4)
    g_string_append (text, TAKE_ONE_OF (input, words));
  else
    g_string_append_printf (text, "%d", take_int (input));
  g_string_append_c (
      text, (char) (take_byte (input) % 4 ? TAKE_ONE_OF (input, marks) : take_byte (input)));
}

static void
set_one_property (Input *input, GObject *histogram, GObject *alarm)
{
  static const char *const names[] = { "regions", "channel-bins", "alarms", "edges", "percentiles",
    "lower", "upper", "bins", "grid-columns", "channels", "metering" };
  const guint index = take_byte (input) % G_N_ELEMENTS (names);
  g_auto (GValue) value = G_VALUE_INIT;
  if (index < 3) {
    take_structures (input, &value);
  } else if (index < 5) {
    take_numbers (input, &value);
  } else if (index < 7) {
    g_value_set_double (g_value_init (&value, G_TYPE_DOUBLE), take_double (input));
  } else if (index < 9) {
    g_value_set_uint (g_value_init (&value, G_TYPE_UINT), (guint) take_int (input) % 16385);
  } else {
    GString *text = g_string_new (NULL);
    for (guint n = take_byte (input) % 8; n > 0; n--)
      take_item (input, text);
    g_value_take_string (g_value_init (&value, G_TYPE_STRING), g_string_free (text, FALSE));
  }
  g_object_set_property (index == 2 ? alarm : histogram, names[index], &value);
}

static void
take_line (Input *input, GString *text)
{
  static const char *const groups[] = { "cudahistogram", "histogramalarm", "region ", "channel ",
    "alarm " };
  static const char *const keys[] = { "channels", "percentiles", "grid_rows", "roi-meta",
    "algorithm", "interval", "stream-name", "kind", "severity", "name", "metering", "polygon" };
  static const char *const marks[] = { ",", ";", ", ", ".", "e", "-", "\"", "'", "\\", " #", "\r",
    "[", "]", "=", "\xef\xbb\xbf", "true", "+", " ", "(", ")" };
  const guint form = take_byte (input) % 4;
  if (form == 0) {
    const char *group = TAKE_ONE_OF (input, groups);
    g_string_append_printf (
        text, "[%s%s]", group, g_str_has_suffix (group, " ") ? TAKE_ONE_OF (input, words) : "");
  } else if (form < 3) {
    g_string_append_printf (
        text, "%s = ", form == 1 ? TAKE_ONE_OF (input, keys) : TAKE_ONE_OF (input, words));
  }
  for (guint n = form ? take_byte (input) % 6 : 0; n > 0; n--) {
    const guint part = take_byte (input) % 4;
    if (part == 0)
      g_string_append_printf (text, "%d", take_int (input));
    else if (part == 3)
      g_string_append_c (text, (char) take_byte (input));
    else
      g_string_append (text, part == 1 ? TAKE_ONE_OF (input, words) : TAKE_ONE_OF (input, marks));
  }
  g_string_append_c (text, '\n');
}

/* The log gets no file, which could name any location. */
static void
set_config (Input *input, GObject *histogram, GObject *alarm)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint n = take_byte (input) % 8; n > 0; n--)
    take_line (input, text);
  const int file = memfd_create ("settings", 0);
  g_assert_cmpint (write (file, text->str, text->len), ==, text->len);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  g_object_set (histogram, "config", path, NULL);
  g_object_set (alarm, "config", path, NULL);
  close (file);
}

static void
draw_any_modes (Input *input, const char *caps)
{
  static const char *const modes[] = { "histogram", "waveform", "parade", "vectorscope",
    "false-color", " ", "" };
  g_autoptr (Rig) rig = rig_new ("histogramscope", caps);
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint n = take_byte (input) % 8; n > 0; n--) {
    g_string_append (text, TAKE_ONE_OF (input, modes));
    g_string_append_c (text, take_byte (input) % 8 ? ',' : (char) take_byte (input));
  }
  g_object_set (rig->element, "modes", text->str, NULL);
  push_and_check (rig, rig_frame (rig, 40));
}

/* It is brought into the property's range, since GLib warns of any other. */
static void
set_any_number (Input *input, GObject *object, const char *name)
{
  GParamSpec *property = g_object_class_find_property (G_OBJECT_GET_CLASS (object), name);
  g_auto (GValue) value = G_VALUE_INIT;
  g_value_init (&value, property->value_type);
  if (G_VALUE_HOLDS_DOUBLE (&value))
    g_value_set_double (&value, take_double (input));
  else if (G_VALUE_HOLDS_ENUM (&value))
    g_value_set_enum (&value, (gint) take_byte (input) % 4);
  else if (G_VALUE_HOLDS_INT (&value))
    g_value_set_int (&value, take_int (input));
  else
    g_value_set_uint (&value, take_byte (input) % 12);
  g_param_value_validate (property, &value);
  g_object_set_property (object, name, &value);
}

static void
equalize_with_any_settings (Input *input, const char *caps)
{
  static const char *const names[] = { "mode", "clip-limit", "tile-columns", "tile-rows", "low",
    "high", "plateau", "max-gain", "strength", "smoothing", "significant-bits", "black-level",
    "white-level" };
  g_autoptr (Rig) rig = rig_new ("histogramequalize", caps);
  for (int round = 0; round < 4 && input->size > 0; round++) {
    for (guint n = take_byte (input) % 4; n > 0; n--)
      set_any_number (input, G_OBJECT (rig->element), TAKE_ONE_OF (input, names));
    GstBuffer *frame = rig_frame (rig, (guint8) take_byte (input));
    gst_buffer_fill (frame, 0, input->data, MIN (input->size, rig->info.size));
    if (!push_and_check (rig, frame))
      break;
  }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static const char *const caps[] = { "I420 17x9", "GRAY8 4x4", "RGB16 8x3", "P010_10LE 6x6" };
  Input input = { data, size };
  const guint element = take_byte (&input) % 16;
  if (element == 1 || element == 2) {
    (element == 1 ? draw_any_modes : equalize_with_any_settings) (
        &input, TAKE_ONE_OF (&input, caps));
    return 0;
  }
  g_autoptr (Rig) rig = rig_new ("cudahistogram ! histogramalarm name=alarm ! histogramlog "
                                 "location=/dev/null interval=99000000000 counts=false",
      TAKE_ONE_OF (&input, caps));
  g_autoptr (GstElement) alarm = gst_bin_get_by_name (GST_BIN (rig->harness->element), "alarm");
  for (int round = 0; round < 6 && input.size > 0; round++) {
    (take_byte (&input) % 2 ? set_config : set_one_property) (
        &input, G_OBJECT (rig->element), G_OBJECT (alarm));
    if (!push_and_check (rig, rig_frame (rig, (guint8) (40 * round))))
      break;
  }
  return 0;
}

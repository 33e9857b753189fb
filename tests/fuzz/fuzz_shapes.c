/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Polygons of any text and masks of any bytes, under every alarm that reads cells or swatches. A
 * shape is refused with a message, or it and its inverse have each pixel once between them. */

#include <glib/gstdio.h>

#include "input.h"
#include "masks.h"

#define WIDTH 70
#define HEIGHT 40

static char *mask_path;

static void
remove_mask (void)
{
  g_unlink (mask_path);
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  start_fuzzing ();
  mask_path = log_path_new ();
  atexit (remove_mask);
  return 0;
}

static char *
take_polygon (Input *input)
{
  static const char *const marks[] = { ",", ", ", ";", " ", "),(", ".5,", "e-9,", ",-" };
  GString *text = g_string_new (NULL);
  for (guint n = 6 + 2 * (take_byte (input) % 8); n > 0; n--) {
    const gint number = take_int (input);
    g_string_append_printf (text, "%d%s", number < 200 ? number % WIDTH : number,
        n > 1 ? TAKE_ONE_OF (input, marks) : "");
  }
  if (take_byte (input) % 8 == 1)
    text->str[take_byte (input) % text->len] = (char) (take_byte (input) % 128);
  return g_string_free (text, FALSE);
}

static void
damage_mask (Input *input)
{
  g_autofree char *bytes = NULL;
  gsize size;
  g_assert_true (g_file_get_contents (mask_path, &bytes, &size, NULL));
  const guint at = take_byte (input) % size;
  bytes[at] = (char) take_byte (input);
  g_assert_true (g_file_set_contents_full (mask_path, bytes,
      (gssize) (take_byte (input) % 2 ? size : at), G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static char *
take_mask (Input *input)
{
  guint8 pixels[12 * 12];
  const guint width = 1 + take_byte (input) % 12, height = 1 + take_byte (input) % 12;
  for (guint i = 0; i < width * height; i++)
    pixels[i] = take_byte (input) % 2;
  mask_write (mask_path, width, height, pixels);
  if (take_byte (input) % 4 == 1)
    damage_mask (input);
  return g_strdup (mask_path);
}

static void
set_shape_and_inverse (GstElement *element, const char *key, const char *text)
{
  g_auto (GValue) regions = G_VALUE_INIT;
  g_value_init (&regions, GST_TYPE_ARRAY);
  for (int invert = FALSE; invert <= TRUE; invert++) {
    GValue item = G_VALUE_INIT;
    g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE),
        gst_structure_new (invert ? "out" : "in", key, G_TYPE_STRING, text, "invert",
            G_TYPE_BOOLEAN, invert, NULL));
    gst_value_array_append_and_take_value (&regions, &item);
  }
  g_object_set_property (G_OBJECT (element), "regions", &regions);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  Input input = { data, size };
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram post-messages=false ! histogramalarm "
               "alarms=\"<[cut],[freeze],[fade],[blank],[blur],[moved],[bars],[flash]>\"",
          NULL);
  const gboolean is_mask = take_byte (&input) % 2;
  g_autofree char *text = is_mask ? take_mask (&input) : take_polygon (&input);
  set_shape_and_inverse (rig->element, is_mask ? "mask" : "polygon", text);
  rig_set_caps (rig, "GRAY8 " G_STRINGIFY (WIDTH) "x" G_STRINGIFY (HEIGHT));
  for (guint i = 0; i < 3; i++) {
    GstBuffer *frame = rig_frame (rig, (guint8) take_byte (&input));
    gst_buffer_memset (frame, 8 * (gsize) take_byte (&input), 200, 500);
    if (gst_harness_push (rig->harness, frame) != GST_FLOW_OK) {
      assert_posted (rig->bus, GST_MESSAGE_ERROR, "regions, for in: ");
      break;
    }
    g_autoptr (GstBuffer) measured = gst_harness_pull (rig->harness);
    g_autoptr (GstStructure) out = region_of (meta_of (measured), 1);
    assert_number (out, "y-samples", WIDTH * HEIGHT - number_of (meta_of (measured), "y-samples"));
  }
  return 0;
}

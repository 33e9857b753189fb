/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A log has the starts and ends that the bus has, though events are dropped on their way to it. */

#include "logs.h"
#include "rig.h"

#define BLACK 0
#define GREY 128

typedef struct {
  Rig *rig;
  char *path;
  GstPad *queue_exit;
  gulong block;
} Scene;

static Scene
scene_new (const char *rules)
{
  Scene scene = { .path = log_path_new () };
  g_autofree char *description =
      g_strdup_printf ("cudahistogram post-messages=false ! histogramalarm alarms=<%s> ! "
                       "queue name=queue ! histogramlog location=%s counts=false",
          rules, scene.path);
  scene.rig = rig_new (description, "GRAY8 8x8");
  g_autoptr (GstElement) queue =
      gst_bin_get_by_name (GST_BIN (scene.rig->harness->element), "queue");
  scene.queue_exit = gst_element_get_static_pad (queue, "src");
  return scene;
}

/* Steps: b and g are black and grey frames; at [ the queue stalls, and at ] a seek empties it. */
static void
take_step (Scene *scene, char step)
{
  Rig *rig = scene->rig;
  if (step == '[') {
    scene->block = gst_pad_add_probe (
        scene->queue_exit, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, NULL, NULL, NULL);
  } else if (step == ']') {
    gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
    gst_pad_remove_probe (scene->queue_exit, scene->block);
    scene->block = 0;
    rig_flush (rig);
  } else if (scene->block) {
    g_assert_cmpint (
        gst_harness_push (rig->harness, rig_frame (rig, step == 'b' ? BLACK : GREY)), ==, 0);
  } else {
    rig_push (rig, rig_frame (rig, step == 'b' ? BLACK : GREY));
  }
}

static char *
alarms_on_bus (Rig *rig)
{
  GString *found = g_string_new (NULL);
  for (GstStructure *alarm; (alarm = rig_message (rig)); gst_structure_free (alarm))
    g_string_append_printf (
        found, "%s@%g ", gst_structure_get_string (alarm, "state"), number_of (alarm, "frame"));
  return g_string_free (found, FALSE);
}

static char *
alarms_in_log (const char *path)
{
  GString *found = g_string_new (NULL);
  g_auto (GStrv) lines = log_take_lines (path);
  for (GStrv line = lines; *line; line++) {
    if (json_has_text (*line, "type", "alarm"))
      g_string_append_printf (found, "%s@%g ",
          json_has_text (*line, "state", "start") ? "start" : "end", json_number (*line, "frame"));
  }
  return g_string_free (found, FALSE);
}

/* It stops without an EOS. */
static void
play (const char *rules, const char *steps, char **posted, char **logged)
{
  Scene scene = scene_new (rules);
  for (; *steps; steps++)
    take_step (&scene, *steps);
  gst_element_set_state (scene.rig->harness->element, GST_STATE_NULL);
  *posted = alarms_on_bus (scene.rig);
  *logged = alarms_in_log (scene.path);
  gst_object_unref (scene.queue_exit);
  rig_free (scene.rig);
  g_free (scene.path);
}

static void
test_seeks_and_stops (void)
{
  static const char *const cases[][2] = {
    { "g[bb]g", "start@1 end@3 " },                              /* the start is flushed */
    { "bb[gg]g", "start@0 end@2 " },                             /* the end is */
    { "b[gb]bg", "start@0 end@1 start@2 end@3 start@3 end@4 " }, /* an end and a start are */
    { "b[b]g", "start@0 end@2 " },                               /* neither is */
    { "gbb", "start@1 end@3 " },                                 /* it is open at the stop */
    { "b[g", "start@0 end@1 " },                                 /* the end is in the queue then */
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *posted = NULL, *logged = NULL;
    play ("[black,hold=0]", cases[i][0], &posted, &logged);
    g_assert_cmpstr (posted, ==, cases[i][1]);
    g_assert_cmpstr (logged, ==, cases[i][1]);
  }
}

static void
test_rules_of_one_kind (void)
{
  g_autofree char *posted = NULL, *logged = NULL;
  play ("[black,hold=0],[black,hold=0.12]", "b[bb]g", &posted, &logged);
  g_assert_cmpstr (posted, ==, "start@0 start@0 end@3 end@3 ");
  g_assert_cmpstr (logged, ==, "start@0 end@3 start@0 end@3 ");
}

/* Only an alarm that both began and ended among the flushed frames may be missing. */
static void
test_random_seeks (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (11);
  g_autoptr (GString) steps = g_string_new ("g"), expected = g_string_new (NULL);
  gboolean is_stalled = FALSE, start_was_stalled = FALSE;
  gint start = -1;
  for (gint frame = 1; frame < 400 || is_stalled || start >= 0; frame++) {
    const gboolean turns = g_rand_int_range (random, 0, 4) == 0, seeks = turns && is_stalled;
    const gboolean is_black = g_rand_boolean (random);
    is_stalled ^= turns;
    g_string_append_printf (steps, "%s%c", !turns ? "" : seeks ? "]" : "[", is_black ? 'b' : 'g');
    if (start >= 0 && (seeks || !is_black)) {
      if (!(start_was_stalled && is_stalled))
        g_string_append_printf (expected, "start@%d end@%d ", start, frame);
      start = -1;
    }
    if (start < 0 && is_black) {
      start = frame;
      start_was_stalled = is_stalled;
    }
  }
  g_autofree char *posted = NULL, *logged = NULL;
  play ("[black,hold=0]", steps->str, &posted, &logged);
  g_assert_cmpstr (logged, ==, expected->str);
  g_assert_cmpstr (logged, !=, posted);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("seeks-and-stops", test_seeks_and_stops);
  g_test_add_func ("/rules-of-one-kind", test_rules_of_one_kind);
  g_test_add_func ("/random-seeks", test_random_seeks);
  return rig_run ();
}

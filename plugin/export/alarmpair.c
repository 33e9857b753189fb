/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Matches each end to its start, and attaches their pair to both events. */

#include "alarmpair.h"

/* In a reference-counted box. */
struct AlarmPair {
  GstStructure *start, *end;
  gint is_over;
};

static GQuark
pair_quark (void)
{
  return g_quark_from_static_string ("GstHistogramAlarmPair");
}

static void
pair_clear (gpointer data)
{
  AlarmPair *pair = data;
  gst_clear_structure (&pair->start);
  gst_clear_structure (&pair->end);
}

AlarmPair *
alarm_pair_ref (AlarmPair *pair)
{
  return g_atomic_rc_box_acquire (pair);
}

void
alarm_pair_unref (gpointer pair)
{
  g_atomic_rc_box_release_full (pair, pair_clear);
}

static gboolean
has_state (const GstStructure *alarm, const char *state)
{
  return g_strcmp0 (gst_structure_get_string (alarm, "state"), state) == 0;
}

gboolean
alarm_is_an_end (const GstStructure *alarm)
{
  return has_state (alarm, "end");
}

/* Rules may differ only in their thresholds, and a threshold may change while an alarm lasts. So
 * this counts the fields that agree, up to the first that does not. */
static guint
likeness (const GstStructure *a, const GstStructure *b)
{
  static const char *const fields[] = { "stream", "alarm", "region", "name", "threshold" };
  guint n = 0;
  for (; n < G_N_ELEMENTS (fields); n++) {
    const GValue *first = gst_structure_get_value (a, fields[n]);
    const GValue *second = gst_structure_get_value (b, fields[n]);
    if (first && second && gst_value_compare (first, second) != GST_VALUE_EQUAL)
      break;
  }
  return n;
}

static AlarmPair *
take_likest (GList **open, const GstStructure *end)
{
  AlarmPair *likest = NULL;
  guint most = 0;
  for (const GList *item = *open; item; item = item->next) {
    const guint n = likeness (((AlarmPair *) item->data)->start, end);
    if (n > most) {
      most = n;
      likest = item->data;
    }
  }
  *open = g_list_remove (*open, likest);
  return likest;
}

static void
end_has_gone (gpointer pair)
{
  g_atomic_int_set (&((AlarmPair *) pair)->is_over, TRUE);
  alarm_pair_unref (pair);
}

GstEvent *
alarm_event_new (GstStructure *alarm, GList **open)
{
  GstEvent *event = gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM, alarm);
  AlarmPair *pair = alarm_is_an_end (alarm) ? take_likest (open, alarm) : NULL;
  if (pair) {
    g_atomic_pointer_set (&pair->end, gst_structure_copy (alarm));
    gst_mini_object_set_qdata (GST_MINI_OBJECT (event), pair_quark (), pair, end_has_gone);
  } else if (has_state (alarm, "start")) {
    pair = g_atomic_rc_box_new0 (AlarmPair);
    pair->start = gst_structure_copy (alarm);
    *open = g_list_append (*open, alarm_pair_ref (pair));
    gst_mini_object_set_qdata (GST_MINI_OBJECT (event), pair_quark (), pair, alarm_pair_unref);
  }
  return event;
}

AlarmPair *
alarm_pair_of (GstEvent *event)
{
  return gst_mini_object_get_qdata (GST_MINI_OBJECT (event), pair_quark ());
}

const GstStructure *
alarm_pair_start (const AlarmPair *pair)
{
  return pair->start;
}

const GstStructure *
alarm_pair_end (AlarmPair *pair)
{
  return g_atomic_pointer_get (&pair->end);
}

gboolean
alarm_pair_is_over (AlarmPair *pair)
{
  return g_atomic_int_get (&pair->is_over);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-histogramalarm
 * @title: histogramalarm
 * @see_also: cudahistogram, histogramlog
 *
 * Watches the results of an upstream cudahistogram for black, frozen, badly exposed, tinted or
 * illegal pictures, and for cuts. Each event is an element message named `histogram-alarm`, and a
 * serialized downstream event of that name, which histogramlog records.
 *
 * It asks cudahistogram for the channels that it needs. Put it before any encoder that reorders
 * frames.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 -m videotestsrc pattern=black num-buffers=90 ! cudahistogram post-messages=false !
 * histogramalarm alarms="<[black,hold=2.0]>" ! fakesink
 * ]|
 */

#include "elements.h"
#include "errors.h"
#include "result/resultreader.h"
#include "result/signalling.h"
#include "rules.h"

G_DECLARE_FINAL_TYPE (
    GstHistogramAlarm, gst_histogram_alarm, GST, HISTOGRAM_ALARM, GstHistogramReader)

struct _GstHistogramAlarm {
  GstHistogramReader reader;
  Settings settings;
  GArray *rules;
  Setup *setup; /* that the rules are bound to */
  ResultHeader last;
  ChannelSet channels; /* that the rules need; atomic */
};

G_DEFINE_TYPE (GstHistogramAlarm, gst_histogram_alarm, result_reader_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    histogramalarm, "histogramalarm", GST_RANK_NONE, gst_histogram_alarm_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_histogram_alarm_parent_class)

static void
raise_event (gpointer element, GstStructure *event)
{
  gst_element_post_message (element, gst_message_new_element (element, gst_structure_copy (event)));
  gst_pad_push_event (GST_BASE_TRANSFORM_SRC_PAD (element),
      gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM, event));
}

static void
end_open_alarms (GstHistogramAlarm *self)
{
  for (guint i = 0; self->rules && i < self->rules->len; i++)
    rule_finish (&g_array_index (self->rules, Rule, i), &self->last, raise_event, self);
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstHistogramAlarm *self = element;
  g_autoptr (GArray) rules = rules_new (gst_structure_get_value (settings, "alarms"), error);
  if (!rules || (self->setup && !rules_bind (rules, self->setup, error)))
    return FALSE;
  if (self->rules)
    rules_carry_over (self->rules, rules);
  end_open_alarms (self);
  g_clear_pointer (&self->rules, g_array_unref);
  self->rules = g_steal_pointer (&rules);
  const ChannelSet needed = rules_channels (self->rules);
  const gboolean changed = needed != (ChannelSet) g_atomic_int_get (&self->channels);
  g_atomic_int_set (&self->channels, needed);
  if (changed && self->setup)
    announce_needed_channels (GST_BASE_TRANSFORM_SINK_PAD (self));
  return TRUE;
}

/* A change upstream must not end the stream, so a rule that no longer fits it only waits. */
static void
follow_setup (GstHistogramAlarm *self)
{
  for (guint i = 0; i < self->rules->len; i++) {
    Rule *rule = &g_array_index (self->rules, Rule, i);
    const gboolean was_bound = rule->region != RULE_UNBOUND;
    GError *error = NULL;
    if (!rule_bind (rule, self->setup, was_bound ? &error : NULL) && was_bound) {
      post_warning (self, error, "this rule is suspended until that changes");
      rule_finish (rule, &self->last, raise_event, self);
    }
  }
}

static gboolean
gst_histogram_alarm_read (GstHistogramReader *reader, Result *result)
{
  GstHistogramAlarm *self = GST_HISTOGRAM_ALARM (reader);
  const gboolean is_first = !self->setup, is_new_setup = self->setup != result->setup;
  if (is_new_setup) {
    g_clear_pointer (&self->setup, setup_unref);
    self->setup = setup_ref (result->setup);
  }
  if (!settings_apply (&self->settings, apply_settings, is_first, !is_first)) {
    g_clear_pointer (&self->setup, setup_unref);
    return FALSE;
  }
  if (is_new_setup)
    follow_setup (self);
  for (guint i = 0; i < self->rules->len; i++)
    rule_observe (&g_array_index (self->rules, Rule, i), result, raise_event, self);
  self->last = result->header;
  return TRUE;
}

static gboolean
gst_histogram_alarm_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  const GstEventType type = GST_EVENT_TYPE (event);
  if (type == GST_EVENT_EOS)
    end_open_alarms (GST_HISTOGRAM_ALARM (transform));
  const gboolean forwarded = PARENT_CLASS->sink_event (transform, event);
  /* Until the flush has stopped, downstream would drop the ends. */
  if (type == GST_EVENT_FLUSH_STOP)
    end_open_alarms (GST_HISTOGRAM_ALARM (transform));
  return forwarded;
}

/* A change to the rules may yet be refused, so both the old ones and the new ones get channels. */
static gboolean
gst_histogram_alarm_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (is_needed_channels_query (query)) {
    g_auto (GValue) alarms = G_VALUE_INIT;
    g_object_get_property (G_OBJECT (transform), "alarms", &alarms);
    g_autoptr (GArray) rules = rules_new (&alarms, NULL);
    add_needed_channels (query, g_atomic_int_get (&GST_HISTOGRAM_ALARM (transform)->channels));
    add_needed_channels (query, rules ? rules_channels (rules) : 0);
  }
  return PARENT_CLASS->query (transform, direction, query);
}

static void
gst_histogram_alarm_notify (GObject *object, GParamSpec *property)
{
  if (g_str_equal (property->name, "alarms"))
    announce_needed_channels (GST_BASE_TRANSFORM_SINK_PAD (object));
}

static gboolean
gst_histogram_alarm_start (GstBaseTransform *transform)
{
  GstHistogramAlarm *self = GST_HISTOGRAM_ALARM (transform);
  settings_restart (&self->settings);
  return settings_apply (&self->settings, apply_settings, TRUE, FALSE);
}

static gboolean
gst_histogram_alarm_stop (GstBaseTransform *transform)
{
  GstHistogramAlarm *self = GST_HISTOGRAM_ALARM (transform);
  end_open_alarms (self);
  g_clear_pointer (&self->rules, g_array_unref);
  g_clear_pointer (&self->setup, setup_unref);
  return PARENT_CLASS->stop (transform);
}

static void
gst_histogram_alarm_finalize (GObject *object)
{
  settings_clear (&GST_HISTOGRAM_ALARM (object)->settings);
  G_OBJECT_CLASS (gst_histogram_alarm_parent_class)->finalize (object);
}

static void
gst_histogram_alarm_class_init (GstHistogramAlarmClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GParamSpec *const properties[] = {
    structures_property ("alarms", "Alarms",
        "Rules, of the kinds black, freeze, cut, underexposed, overexposed, color-cast and "
        "illegal-levels: <[black,hold=2.0],[overexposed,region=face,threshold=0.05]> "
        "(empty = each kind, with its defaults)"),
    NULL,
  };
  settings_install (object_class, G_STRUCT_OFFSET (GstHistogramAlarm, settings), properties);
  object_class->notify = gst_histogram_alarm_notify;
  object_class->finalize = gst_histogram_alarm_finalize;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram alarm",
      "Filter/Analyzer/Video",
      "Raises events for black, frozen, badly exposed, tinted or illegal pictures, and for cuts",
      ELEMENT_AUTHOR);
  transform_class->start = gst_histogram_alarm_start;
  transform_class->stop = gst_histogram_alarm_stop;
  transform_class->sink_event = gst_histogram_alarm_sink_event;
  transform_class->query = gst_histogram_alarm_query;
  ((GstHistogramReaderClass *) klass)->read = gst_histogram_alarm_read;
}

static void
gst_histogram_alarm_init (GstHistogramAlarm *self)
{
  settings_init (&self->settings, self);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows caps and each source's timing, and stamps frames by them. */

#include "intake.h"

#include "batch/events.h"
#include "caps.h"

/* Sources past this many go by the batch's own segment and frame rate. */
#define MOST_TIMINGS 4096

typedef struct {
  GstSegment segment; /* its format is undefined until there is one */
  gint fps_n, fps_d;  /* 0 and 0: the caps' */
} Timing;

void
intake_init (Intake *intake)
{
  *intake = (Intake){
    .frames = g_array_new (FALSE, FALSE, sizeof (Frame)),
    .variants = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .timings = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
}

void
intake_clear (Intake *intake)
{
  g_array_unref (intake->frames);
  g_hash_table_unref (intake->variants);
  g_hash_table_unref (intake->timings);
}

void
intake_forget_sources (Intake *intake)
{
  g_hash_table_remove_all (intake->timings);
}

static const char *
memory_feature (const GstCaps *caps)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, 0);
  for (guint i = 0; i < gst_caps_features_get_size (features); i++) {
    if (g_str_has_prefix (gst_caps_features_get_nth (features, i), "memory:"))
      return gst_caps_features_get_nth (features, i);
  }
  return GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY;
}

gboolean
intake_set_caps (Intake *intake, const GstCaps *caps, GError **error)
{
  const char *memory = memory_feature (caps);
  Signal signal;
  if (!check_memory (memory, error) || !signal_from_caps (&signal, caps, error))
    return FALSE;
  intake->signal = signal;
  intake->memory = g_intern_string (memory);
  intake->is_tiled = FALSE;
  g_hash_table_remove_all (intake->variants);
  return TRUE;
}

void
intake_follow_event (Intake *intake, GstEvent *event)
{
  const SourceEvent source = source_event_read (event);
  if (source.news != SOURCE_HAS_SEGMENT && source.news != SOURCE_HAS_RATE)
    return;
  Timing *timing = g_hash_table_lookup (intake->timings, GUINT_TO_POINTER (source.pad));
  if (!timing && g_hash_table_size (intake->timings) == MOST_TIMINGS)
    return;
  if (!timing)
    g_hash_table_insert (
        intake->timings, GUINT_TO_POINTER (source.pad), timing = g_new0 (Timing, 1));
  if (source.news == SOURCE_HAS_SEGMENT) {
    timing->segment = *source.segment;
  } else {
    timing->fps_n = source.fps_n;
    timing->fps_d = source.fps_d;
  }
}

static GstClockTime
nominal_period (const GstVideoInfo *info, const Timing *timing)
{
  const gboolean has_own_rate = timing && timing->fps_d > 0;
  const gint fps_n = has_own_rate ? timing->fps_n : info->fps_n,
             fps_d = has_own_rate ? timing->fps_d : info->fps_d;
  const guint64 fields = info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2 : 1;
  return fps_n > 0 ? GST_SECOND * (guint64) fps_d / (fields * fps_n) : 0;
}

static const GstVideoTimeCode *
timecode_on (GstBuffer *buffer)
{
  const GstVideoTimeCodeMeta *meta = buffer ? gst_buffer_get_video_time_code_meta (buffer) : NULL;
  return meta ? &meta->tc : NULL;
}

static Frame *
add (Intake *intake, const Frame *frame)
{
  g_array_append_vals (intake->frames, frame, 1);
  return intake_frame (intake, intake->frames->len - 1);
}

Frame *
intake_add_frame (Intake *intake, GstBuffer *buffer, const GstSegment *segment)
{
  const Stamp stamp = { segment, GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer),
    nominal_period (&intake->signal.info, NULL), timecode_on (buffer) };
  return add (intake, &(Frame){ .stamp = stamp });
}

Frame *
intake_add_batched_frame (Intake *intake, FrameMeta *meta, const GstSegment *segment)
{
  const FrameFacts facts = frame_meta_facts (meta);
  const Timing *timing = g_hash_table_lookup (intake->timings, GUINT_TO_POINTER (facts.source.pad));
  const Stamp stamp = {
    .segment = timing && timing->segment.format == GST_FORMAT_TIME ? &timing->segment : segment,
    .timestamp = facts.timestamp,
    .duration = GST_CLOCK_TIME_NONE,
    .nominal_period = nominal_period (&intake->signal.info, timing),
    .timecode = timecode_on (frame_meta_find_carrier (meta, GST_VIDEO_TIME_CODE_META_API_TYPE)),
    .has_number = TRUE,
    .number = facts.number,
  };
  return add (intake,
      &(Frame){ .source = facts.source, .stamp = stamp, .surface = facts.surface, .meta = meta });
}

const Frame *
intake_want_pictures (const Intake *intake)
{
  const Frame *first = NULL;
  for (guint i = intake->frames->len; i-- > 0;) {
    Frame *frame = intake_frame (intake, i);
    const Geometry *geometry = &frame->geometry;
    /* Both fields of alternate video must have a row. */
    frame->is_wanted = geometry->picture.width > 0 &&
        geometry->picture.height > (geometry->field == CUHIST_FIELD_BOTH ? 0 : 1);
    first = frame->is_wanted ? frame : first;
  }
  return first;
}

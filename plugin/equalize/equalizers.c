/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps each source's equaliser and clock for as long as the source lasts. */

#include "equalizers.h"

#include "recipe.h"

typedef struct {
  Source source;
  Clock clock;
  guint64 last_frame; /* among those of all sources */
  CuhistEqualizer *equalizer;
  /* What that is configured for. */
  guint64 version;
  guint variant;
} SourceEqualizer;

static void
source_equalizer_free (gpointer data)
{
  SourceEqualizer *own = data;
  cuhist_equalizer_free (own->equalizer);
  g_free (own);
}

void
equalizers_init (Equalizers *equalizers)
{
  *equalizers = (Equalizers){ g_hash_table_new_full (
      hash_source, is_same_source, NULL, source_equalizer_free) };
}

void
equalizers_clear (Equalizers *equalizers)
{
  g_clear_pointer (&equalizers->by_source, g_hash_table_unref);
}

void
equalizers_restart (Equalizers *equalizers)
{
  g_hash_table_remove_all (equalizers->by_source);
}

void
equalizers_note_settings (Equalizers *equalizers)
{
  equalizers->version++;
}

static gboolean
is_ended_by (gpointer source, gpointer own, gpointer event)
{
  return source_event_is (*(SourceEvent *) event, SOURCE_WAS_RESET, *(Source *) source) ||
      source_event_is (*(SourceEvent *) event, SOURCE_HAS_ENDED, *(Source *) source);
}

void
equalizers_follow_event (Equalizers *equalizers, SourceEvent event)
{
  if (event.news != SOURCE_NO_NEWS)
    g_hash_table_foreach_remove (equalizers->by_source, is_ended_by, &event);
}

static void
keep_older (gpointer source, gpointer value, gpointer data)
{
  SourceEqualizer *own = value, **oldest = data;
  if (!*oldest || own->last_frame < (*oldest)->last_frame)
    *oldest = own;
}

static SourceEqualizer *
find_or_add (Equalizers *equalizers, Source source)
{
  SourceEqualizer *own = g_hash_table_lookup (equalizers->by_source, &source);
  if (!own && g_hash_table_size (equalizers->by_source) == MAX_STREAMS) {
    SourceEqualizer *oldest = NULL;
    g_hash_table_foreach (equalizers->by_source, keep_older, &oldest);
    g_hash_table_remove (equalizers->by_source, &oldest->source);
  }
  if (!own) {
    own = g_memdup2 (&(SourceEqualizer){ source }, sizeof *own);
    g_hash_table_insert (equalizers->by_source, &own->source, own);
  }
  own->source.pad = source.pad;
  own->last_frame = ++equalizers->n_frames;
  return own;
}

static bool
configure (SourceEqualizer *own, const Frame *frame, Round *round, CuhistError *error)
{
  Recipe recipe;
  if (!recipe_read (
          &recipe, frame->signal, round->settings, round->output != NULL, &round->refusal))
    return false;
  if (own->equalizer)
    return cuhist_equalizer_configure (own->equalizer, &recipe.params, error);
  own->equalizer = cuhist_equalizer_new (round->engine, &recipe.params, error);
  return own->equalizer != NULL;
}

static gdouble
seconds_since_last (Clock *clock, const Frame *frame)
{
  const GstClockTime before = clock->last.elapsed,
                     now = clock_advance (clock, &frame->stamp).elapsed;
  return (gdouble) (now - MIN (before, now)) / GST_SECOND;
}

bool
equalizers_queue (Equalizers *equalizers, const Frame *frame, Round *round, CuhistError *error)
{
  SourceEqualizer *own = find_or_add (equalizers, frame->source);
  const gboolean is_configured =
      own->equalizer && own->version == equalizers->version && own->variant == frame->variant;
  if (!is_configured && !configure (own, frame, round, error))
    return false;
  own->version = equalizers->version;
  own->variant = frame->variant;

  const CuhistEqualization equalization = { sizeof equalization, frame->pixels,
    round->output ? *round->output : (CuhistPlane){ 0 }, round->cuda_stream, .queue_only = true,
    .interval = seconds_since_last (&own->clock, frame) };
  if (!cuhist_equalize (own->equalizer, &equalization, error))
    return false;
  round->last = own->equalizer;
  return true;
}

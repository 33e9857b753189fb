/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The life of an equaliser, and the checks on each of its frames. */

#include <stdlib.h>

#include "engine.h"
#include "request/frame.h"

CuhistEqualizer *
cuhist_equalizer_new (CuhistEngine *engine, const CuhistEqualizerParams *params, CuhistError *error)
{
  CuhistEqualizer *equalizer = cuhist_allocate (sizeof *equalizer, error);
  if (!equalizer)
    return NULL;
  equalizer->engine = engine;
  if (cuhist_equalizer_configure (equalizer, params, error))
    return equalizer;
  cuhist_equalizer_free (equalizer);
  return NULL;
}

void
cuhist_equalizer_free (CuhistEqualizer *equalizer)
{
  if (!equalizer)
    return;
  cuhist_engine_release (equalizer->engine, &equalizer->tallies);
  cuhist_engine_release (equalizer->engine, &equalizer->steadied);
  cuhist_engine_release (equalizer->engine, &equalizer->last_steadied);
  cuhist_engine_release (equalizer->engine, &equalizer->tables);
  cuhist_engine_release (equalizer->engine, &equalizer->continuity);
  free (equalizer);
}

bool
cuhist_equalizer_configure (
    CuhistEqualizer *equalizer, const CuhistEqualizerParams *params, CuhistError *error)
{
  EqualizerSettings settings;
  if (!cuhist_equalizer_settings_read (&settings, params, error))
    return false;
  if (!cuhist_equalizer_settings_match (&equalizer->settings, &settings))
    cuhist_equalizer_reset (equalizer);
  equalizer->settings = settings;
  return true;
}

void
cuhist_equalizer_reset (CuhistEqualizer *equalizer)
{
  equalizer->is_steadied = false;
}

static bool
check_output (const CuhistEqualization *equalization, CuhistError *error)
{
  static const CuhistFormat bytes = { { { 1, 1, .word_bytes = 1, .depth = 8 } }, 1 };
  const Box picture = cuhist_frame_crop (&equalization->frame);
  CuhistFrame output = { { equalization->output }, picture.x1 - picture.x0,
    picture.y1 - picture.y0 };
  CuhistError cause;
  return cuhist_frame_trim (&output, &bytes, &cause) ||
      INVALID (error, "the output: %s", cause.message);
}

/* Also trims the frame. */
static bool
check_equalization (
    const CuhistEqualizer *equalizer, CuhistEqualization *equalization, CuhistError *error)
{
  const EqualizerSettings *settings = &equalizer->settings;
  CuhistFrame *frame = &equalization->frame;
  if (frame->on_device && !equalizer->engine->backend->calls->download)
    return INVALID (error, "the CPU back end cannot use device memory");
  if (frame->width > CUHIST_MAX_SIZE)
    return INVALID (error, "a frame to equalise must be at most %d wide", CUHIST_MAX_SIZE);
  if (!(equalization->interval >= 0))
    return INVALID (error, "interval=%g: must not be negative", equalization->interval);
  if (equalization->output.data && !settings->params.to_bytes)
    return INVALID (error, "an output needs an equaliser with to_bytes");
  return cuhist_frame_trim (frame, &settings->format, error) &&
      (!settings->params.to_bytes || check_output (equalization, error));
}

static bool
changes_anything (const CuhistEqualizerParams *params, const CuhistFrame *frame)
{
  const Box picture = cuhist_frame_crop (frame);
  return picture.x0 < picture.x1 && picture.y0 < picture.y1 &&
      (params->to_bytes || params->transparency < 1);
}

static void
swap_storage (Storage *a, Storage *b)
{
  const Storage first = *a;
  *a = *b;
  *b = first;
}

bool
cuhist_equalize (
    CuhistEqualizer *equalizer, const CuhistEqualization *equalization, CuhistError *error)
{
  Backend *backend = equalizer->engine->backend;
  CuhistEqualization checked;
  if (!READ_SIZED (&checked, CuhistEqualization, interval, equalization, 0, error) ||
      !check_equalization (equalizer, &checked, error))
    return false;
  if (!changes_anything (&equalizer->settings.params, &checked.frame)) {
    cuhist_equalizer_reset (equalizer);
    return true;
  }
  Mapping mapping;
  cuhist_mapping_init (&mapping, equalizer, &checked);
  const bool started = backend->calls->equalize (backend, equalizer, &checked, &mapping, error);
  equalizer->is_steadied = started && mapping.smooths;
  if (!started)
    return false;
  swap_storage (&equalizer->steadied, &equalizer->last_steadied);
  equalizer->is_queued = backend->calls->finish != NULL;
  equalizer->stream = checked.stream;
  return (checked.queue_only && checked.frame.on_device) ||
      cuhist_equalizer_finish (equalizer, error);
}

bool
cuhist_equalizer_finish (CuhistEqualizer *equalizer, CuhistError *error)
{
  Backend *backend = equalizer->engine->backend;
  const bool finished =
      !equalizer->is_queued || backend->calls->finish (backend, equalizer->stream, error);
  equalizer->is_queued = false;
  equalizer->is_steadied &= finished;
  equalizer->tallies_are_zero &= finished;
  return finished;
}

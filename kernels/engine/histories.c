/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The life of a history. Back ends fill its planes. */

#include <stdlib.h>

#include "engine.h"

CuhistHistory *
cuhist_history_new (CuhistEngine *engine, CuhistError *error)
{
  CuhistHistory *history = cuhist_allocate (sizeof *history, error);
  if (history)
    history->engine = engine;
  return history;
}

void
cuhist_history_reset (CuhistHistory *history)
{
  cuhist_plan_unref (history->plan);
  history->plan = NULL;
}

void
cuhist_history_free (CuhistHistory *history)
{
  if (!history)
    return;
  cuhist_history_reset (history);
  cuhist_engine_release (history->engine, &history->storage);
  free (history);
}

void
cuhist_engine_note_histories (CuhistEngine *engine, bool sent)
{
  const Work *work = &engine->work;
  for (const WorkInput *input = work->inputs; input < work->inputs + work->outline.n_inputs;
       input++) {
    CuhistHistory *history = input->history;
    if (!history)
      continue;
    cuhist_history_reset (history);
    if (sent && input->keeps) {
      history->plan = cuhist_plan_ref (work->outline.plan);
      history->width = input->frame.width;
      history->height = input->frame.height;
    }
  }
}

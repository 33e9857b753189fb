/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The cases that the equaliser is timed on. */

#pragma once

#include "frames.h"

typedef struct {
  BenchFrame *frame;
  CuhistEqualizerParams params;
} EqualizingCase;

/* @name is FORMAT:WIDTHxHEIGHT:CONTENT:TASK. A task is a mode of the element, with its default
 * properties, or "smooth" for CLAHE with smoothing. */
EqualizingCase equalizing_case_new (const char *name, bool pitched);

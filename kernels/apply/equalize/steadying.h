/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes a tile's steadied table from the last frame to this one, on the CPU and on the GPU. Each
 * entry first follows the drift, and then goes part of the way to the frame's own. */

#pragma once

#include "continuity.h"

/* The binary places of an entry. */
#define STEADY_BITS 15

typedef struct {
  const uint32_t *last; /* with room to read one entry past its end */
  uint32_t *next;
  uint32_t n_codes, pace;
  int32_t drift, dimming;
  uint32_t black, white; /* as entries */
} Steadying;

/* What the drift multiplies. It tapers off over the top quarter, so that white stays white. */
PORTABLE uint32_t
reach_of (const Steadying *steadying, uint32_t code)
{
  return at_most (code, 3 * (steadying->n_codes - 1 - code));
}

/* How many whole codes higher the light that is now @code was in the last frame. */
PORTABLE int32_t
codes_drifted (const Steadying *steadying, uint32_t code)
{
  return (int32_t) ((int64_t) steadying->drift * reach_of (steadying, code) >> DRIFT_BITS);
}

PORTABLE uint32_t
mix_entries (uint32_t from, uint32_t to, uint32_t weight, uint32_t bits)
{
  return (uint32_t) (((uint64_t) from * ((1u << bits) - weight) + (uint64_t) to * weight) >> bits);
}

/* It tapers off as the drift does. */
PORTABLE uint32_t
dimmed_entry (const Steadying *steadying, uint32_t entry)
{
  const uint32_t reach =
      at_most (entry - steadying->black, 3 * at_most (steadying->white - entry, 1u << 30));
  return entry - (uint32_t) ((int64_t) steadying->dimming * (int32_t) reach >> DRIFT_BITS);
}

/* Stores the entry of @code, whose light was between @was[0] and @was[1], and returns its value. */
PORTABLE uint32_t
steady_from (
    const Steadying *steadying, const uint32_t *was, uint32_t code, uint32_t value, uint32_t *entry)
{
  const uint32_t weight =
      (uint32_t) steadying->drift * reach_of (steadying, code) & ((1u << DRIFT_BITS) - 1);
  const uint32_t drifted = mix_entries (was[0], was[1], weight, DRIFT_BITS);
  *entry = mix_entries (steadying->dimming ? dimmed_entry (steadying, drifted) : drifted,
      value << STEADY_BITS, steadying->pace, PACE_BITS);
  return (*entry + (1u << (STEADY_BITS - 1))) >> STEADY_BITS;
}

/* @value is the frame's own. */
PORTABLE uint32_t
steady_value (const Steadying *steadying, uint32_t code, uint32_t value)
{
  return steady_from (steadying, steadying->last + code + codes_drifted (steadying, code), code,
      value, steadying->next + code);
}

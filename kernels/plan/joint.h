/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From the codes of a joint channel's axes to its tally, on the CPU and on the GPU. */

#pragma once

#include "sample.h"

/* What a code that is in none of its axis's bins adds to a cell's number: more than any has. */
#define OUTSIDE_CELLS (2u * CUHIST_MAX_BINS)
#define SCALE_BITS 16

typedef struct {
  uint32_t stride; /* cells from one of its bins to the next; 0: there is no such axis */
  uint32_t scale;  /* where the joint is even, a code's bin is code * scale >> SCALE_BITS */
  uint32_t map;    /* where the plan's joints have what each code adds to a cell's number */
  uint8_t kind, component, table; /* as a channel's */
} JointAxis;

/* A plan's joints are words: each of these, and then its maps. */
typedef struct {
  /* Unless the pass is PASS_JOINT, they are in the order of a pixel's colours, whatever their
   * strides. */
  JointAxis axes[CUHIST_MAX_AXES];
  uint32_t outside; /* the tally of samples that are in no cell */
  uint32_t is_even;
} Joint;

PORTABLE uint32_t
even_cell (const Joint *joint, const uint32_t *codes)
{
  uint32_t cell = 0;
  for (int i = 0; i < CUHIST_MAX_AXES; i++)
    cell += (codes[i] * joint->axes[i].scale >> SCALE_BITS) * joint->axes[i].stride;
  return cell;
}

PORTABLE uint32_t
mapped_cell (const Joint *joint, const uint32_t *joints, const uint32_t *codes)
{
  uint32_t cell = 0;
  for (int i = 0; i < CUHIST_MAX_AXES; i++)
    cell += joint->axes[i].stride ? joints[joint->axes[i].map + codes[i]] : 0;
  return cell < joint->outside ? cell : joint->outside;
}

PORTABLE uint32_t
joint_cell (const Joint *joint, const uint32_t *joints, const uint32_t *codes)
{
  return joint->is_even ? even_cell (joint, codes) : mapped_cell (joint, joints, codes);
}

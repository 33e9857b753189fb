/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the tables of formulas/hlg.h. */

#include "format.h"
#include "plan.h"

#define SYSTEM_GAMMA 1.2

/* The inverse of BT.2100's OETF, from 0 to 1. */
static double
scene_light (double level)
{
  const double a = 0.17883277, b = 1 - 4 * a, c = 0.5 - a * log (4 * a);
  if (level <= 0.5)
    return level > 0 ? level * level / 3 : 0;
  return fmin ((exp ((level - c) / a) + b) / 12, 1);
}

/* That of the luminance in the middle of the step. */
static uint32_t
gain_of_step (uint32_t index)
{
  const uint32_t steps = 1u << HLG_STEP_BITS;
  const double luminance =
      ldexp (1 + (index % steps + 0.5) / steps, (int) (index >> HLG_STEP_BITS) - HLG_LIGHT_BITS);
  return (uint32_t) lround (
      ldexp (pow (fmin (luminance, 1), (SYSTEM_GAMMA - 1) / 2), HLG_GAIN_BITS));
}

bool
cuhist_plan_hlg_tables (CuhistPlan *plan, CuhistError *error)
{
  const uint32_t n_codes = 1u << plan->matrix.depth;
  plan->hlg_size = sizeof (HlgTables) + n_codes * sizeof (HlgCode);
  plan->hlg = cuhist_allocate (plan->hlg_size, error);
  if (!plan->hlg)
    return false;
  for (uint32_t i = 0; i < HLG_GAINS; i++)
    plan->hlg->gains[i] = gain_of_step (i);
  HlgCode *codes = (HlgCode *) (plan->hlg + 1);
  for (uint32_t i = 0; i < n_codes; i++) {
    const double light =
        scene_light (cuhist_format_rgb_level (&plan->format, plan->matrix.depth, i));
    codes[i].light = (uint32_t) lround (ldexp (light, HLG_LIGHT_BITS));
    codes[i].root = (uint32_t) lround (ldexp ((HLG_CODES - 1) * sqrt (light), HLG_ROOT_BITS));
  }
  return true;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a joint channel's names and size, with errors in the settings' own terms. */

#include "joint.h"

#include "base/errors.h"
#include "base/parse.h"

gboolean
joint_read_names (const char *where, const char *text, const char *const *valid, const char **names,
    GError **error)
{
  g_auto (GStrv) typed = g_strsplit (text, JOINT_SIGN, -1);
  if (g_strv_length (typed) > CUHIST_MAX_AXES)
    return BAD_SETTING (error, "%s: a joint channel has two or three names, and %.80s has %u",
        where, text, g_strv_length (typed));
  for (guint i = 0; typed[i]; i++) {
    const gint index = find_name (where, "channel", g_strstrip (typed[i]), valid, error);
    if (index < 0)
      return FALSE;
    if (g_strv_contains (names, valid[index]))
      return BAD_SETTING (error, "%s: %.80s has %s twice", where, text, valid[index]);
    names[i] = valid[index];
  }
  return TRUE;
}

/* As the engine will resolve them; 1 if it is going to refuse. */
static guint
bins_of (const CuhistFormat *format, const CuhistChannel *axis)
{
  CuhistPlan *plan = cuhist_plan_new (format, axis, 1, NULL);
  const guint bins = plan ? cuhist_plan_channel (plan, 0)->bins : 1;
  cuhist_plan_unref (plan);
  return bins;
}

gboolean
joint_check_cells (const CuhistFormat *format, const CuhistChannel *channel, GError **error)
{
  g_autoptr (GString) sizes = g_string_new (NULL);
  guint64 cells = 1;
  for (guint axis = 0; axis < channel->n_axes; axis++) {
    const guint bins = bins_of (format, &channel->axes[axis]);
    g_string_append_printf (sizes, "%s%u", axis ? "x" : "", bins);
    cells *= bins;
  }
  return cells <= CUHIST_MAX_BINS ||
      BAD_SETTING (error,
          "channels: %s has %s bins, and at most %d cells are allowed; give its axes fewer, in "
          "bins or channel-bins",
          channel->name, sizes->str, CUHIST_MAX_BINS);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a scope's properties, and checks them against the signal. */

#include "style.h"

#include "base/errors.h"
#include "base/parse.h"
#include "base/property.h"

const GEnumValue scope_modes[N_MODES + 1] = {
  { MODE_HISTOGRAM, "Histograms of luma, red, green and blue", "histogram" },
  { MODE_WAVEFORM, "Luma of each column", "waveform" },
  { MODE_PARADE, "Red, green and blue of each column", "parade" },
  { MODE_VECTORSCOPE, "U against V", "vectorscope" },
  { MODE_FALSE_COLOR, "The picture, coloured by exposure", "false-color" },
};

static gboolean
add_mode (Style *style, ScopeMode mode, const char *where, const Signal *signal, GError **error)
{
  const char *name = scope_modes[mode].value_nick;
  if ((mode == MODE_PARADE || mode == MODE_VECTORSCOPE) &&
      signal->layout.format.model == CUHIST_MODEL_NONE)
    return BAD_SETTING (
        error, "%s needs colour, and %s video has none", where, signal->format_name);
  for (guint i = 0; i < style->n_modes; i++) {
    if (style->modes[i] == mode)
      return BAD_SETTING (error, "%s has %s twice", where, name);
  }
  style->modes[style->n_modes++] = mode;
  return TRUE;
}

static gboolean
read_modes (Style *style, const char *text, const Signal *signal, GError **error)
{
  const char *valid[N_MODES + 1];
  for (guint i = 0; i <= N_MODES; i++)
    valid[i] = scope_modes[i].value_nick;
  g_autofree char *where = g_strdup_printf ("modes=%s", text);
  g_auto (GStrv) names = g_strsplit (text, ",", -1);
  for (char **name = names; *name; name++) {
    if (!*g_strstrip (*name))
      continue;
    const gint mode = find_name (where, "mode", *name, valid, error);
    if (mode < 0 || !add_mode (style, mode, where, signal, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
style_read (Style *style, const GstStructure *settings, const Signal *signal, GError **error)
{
  const char *modes = SETTING (settings, "modes", string);
  const ScopeMode mode = SETTING (settings, "mode", enum);
  *style = (Style){
    .display = SETTING (settings, "display", enum),
    .scale = SETTING (settings, "scale", enum),
    .units = SETTING (settings, "units", enum),
    .opacity = SETTING (settings, "opacity", double),
    .size = SETTING (settings, "size", double),
    .position_x = SETTING (settings, "position-x", double),
    .position_y = SETTING (settings, "position-y", double),
  };
  if (style->units == UNITS_AUTO)
    style->units = signal_is_hdr (signal) ? UNITS_NITS : UNITS_PERCENT;
  if (style->display == DISPLAY_SCOPE)
    style->opacity = 1;
  if (modes && !read_modes (style, modes, signal, error))
    return FALSE;
  g_autofree char *where = g_strdup_printf ("mode=%s", scope_modes[mode].value_nick);
  return style->n_modes > 0 || add_mode (style, mode, where, signal, error);
}

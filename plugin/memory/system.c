/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Imports system memory, and any other that maps to it. The GPU gets an upload. */

#include "planes.h"

static gboolean
map (Import *import, GError **error)
{
  import->stream = import->link ? import->link->own_stream : NULL;
  return planes_map (import, &import->intake->signal.info, import->flags, error);
}

const Importer system_importer = { "system", .map = map, .unmap = planes_unmap };

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a buffer's importer, and its frames. */

#include "importers.h"

#include "tables.h"

#define DECLARE(name) extern const Importer name##_importer;
IMPORTERS (DECLARE)

#define ADDRESS(name) &name##_importer,
const Importer *const importers[] = { IMPORTERS (ADDRESS) NULL };

const Importer *
importer_for (const Intake *intake, GstBuffer *buffer)
{
  const Importer *const *importer = importers;
  while (importer[1] && !(*importer)->claim (intake, buffer))
    importer++;
  return *importer;
}

gboolean
list_frames (Intake *intake, GstBuffer *buffer, const GstSegment *segment, GError **error)
{
  const Importer *importer = importer_for (intake, buffer);
  g_array_set_size (intake->frames, 0);
  if (importer->list)
    return importer->list (intake, buffer, segment, error);
  Frame *frame = intake_add_frame (intake, buffer, segment);
  frame->signal = &intake->signal;
  return geometry_of_buffer (&frame->geometry, frame->signal, buffer, error);
}

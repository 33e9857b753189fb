/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Host memory for frames that must be downloaded or unpacked. It only grows. */

#pragma once

#include <glib.h>

/* It starts zeroed. */
typedef struct {
  GArray *all;
  guint n_taken; /* set this to 0 to use them again */
} Rooms;

/* NULL if there is no memory. */
guint8 *rooms_take (Rooms *rooms, gsize size, GError **error);
void rooms_clear (Rooms *rooms);

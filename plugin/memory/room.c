/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands out the same blocks, in the same order, for each buffer. */

#include "room.h"

#include <gst/gst.h>

typedef struct {
  guint8 *data;
  gsize size;
} Room;

guint8 *
rooms_take (Rooms *rooms, gsize size, GError **error)
{
  if (!rooms->all)
    rooms->all = g_array_new (FALSE, TRUE, sizeof (Room));
  g_array_set_size (rooms->all, MAX (rooms->all->len, rooms->n_taken + 1));
  Room *room = &g_array_index (rooms->all, Room, rooms->n_taken++);
  if (room->data && size <= room->size)
    return room->data;
  g_free (room->data);
  *room = (Room){ g_try_malloc (MAX (size, 1)), size };
  if (!room->data)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "A frame cannot be copied or unpacked: out of memory for %zu bytes", size);
  return room->data;
}

void
rooms_clear (Rooms *rooms)
{
  for (guint i = 0; rooms->all && i < rooms->all->len; i++)
    g_free (g_array_index (rooms->all, Room, i).data);
  g_clear_pointer (&rooms->all, g_array_unref);
}

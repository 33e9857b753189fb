/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whether a pipe can take a whole record. A write that waits halfway would leave part of a line if
 * the process ended, and would let other writers' text into the line. */

#pragma once

#include <glib.h>

/* Never waits. Unless it @is_urgent, some room is kept in reserve. Also TRUE if the write would
 * fail, and where the room cannot be known: in a terminal or a socket that has any, and in an empty
 * pipe that cannot grow to @length. */
gboolean pipe_has_room (int descriptor, gsize length, gboolean is_urgent);

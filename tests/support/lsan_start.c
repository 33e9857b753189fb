/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What libraries allocate as they load is no leak of ours. GLib has no frame pointers, so a
 * suppression could name it only with slow unwinding, which makes the tests ten times as long. */

#include <sanitizer/lsan_interface.h>

static void (*const before_libraries) (void)
    __attribute__ ((section (".preinit_array"), used)) = __lsan_disable;

__attribute__ ((constructor)) static void
after_libraries (void)
{
  __lsan_enable ();
}

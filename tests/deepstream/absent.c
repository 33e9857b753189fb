/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands for the tests of DeepStream where its headers or libraries are not there. */

#include <glib.h>

static void
skip (void)
{
  g_test_skip ("set deepstream_prefix to a folder with DeepStream's headers and libraries");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cpu/deepstream", skip);
  return g_test_run ();
}

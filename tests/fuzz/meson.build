# Configure with clang, and -Dc_args=-fsanitize=fuzzer-no-link, for the plugin to give coverage.
# Meson would take libFuzzer's own status for a fault, 77, as a skipped test.
fuzz_args = ['-error_exitcode=1', '-seed=1', '-runs=8000', '-max_total_time=15', '-len_control=0', '-max_len=200']
foreach name : ['layout', 'logs', 'requests', 'settings', 'shapes']
  program = executable('fuzz_' + name, 'fuzz_' + name + '.c', link_args: '-fsanitize=fuzzer', dependencies: rig_dep)
  test(name, program, args: fuzz_args, suite: 'fuzz', timeout: 300, env: gst_env, depends: plugin)
endforeach

program = executable('fuzz_saved', 'fuzz_saved.c', objects: plugin.extract_all_objects(recursive: false),
  include_directories: '../../plugin', link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=gst_structure_from_string,--wrap=gst_caps_from_string'],
  dependencies: [rig_dep, cairo_dep])
test('saved', program, args: fuzz_args, suite: 'fuzz', timeout: 300,
  env: gst_env + {'GST_PLUGIN_PATH': '', 'GST_REGISTRY': meson.current_build_dir() / 'registry.bin'})

program = executable('fuzz_addresses', 'fuzz_addresses.c', '../../tools/watch/address.c', '../../tools/watch/secrets.c',
  include_directories: '../../tools', link_args: '-fsanitize=fuzzer', dependencies: rig_dep)
test('addresses', program, args: fuzz_args, suite: 'fuzz', timeout: 300)

if have_server
  program = executable('fuzz_server', 'fuzz_server.c', '../../server/address.c', '../../server/name.c', server_picture_sources,
    link_args: '-fsanitize=fuzzer', dependencies: [rig_dep, server_deps])
  test('server', program, args: fuzz_args, suite: 'fuzz', timeout: 300, env: gst_env)
endif

if have_tools
  program = executable('fuzz_containers', 'fuzz_containers.c', input_parser_sources,
    include_directories: '../../tools', link_args: '-fsanitize=fuzzer', dependencies: rig_dep)
  test('containers', program, args: fuzz_args, suite: 'fuzz', timeout: 300, env: gst_env)
endif

# Configure with clang, and -Dc_args=-fsanitize=fuzzer-no-link, for the plugin to give coverage.
foreach name : ['layout', 'logs', 'requests', 'settings']
  program = executable('fuzz_' + name, 'fuzz_' + name + '.c', link_args: '-fsanitize=fuzzer', dependencies: rig_dep)
  test(name, program, args: ['-seed=1', '-runs=8000', '-max_total_time=25', '-len_control=0', '-max_len=200'],
    suite: 'fuzz', timeout: 300, env: gst_env, depends: plugin)
endforeach

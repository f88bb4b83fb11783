foreach name : ['compositor', 'sequencer', 'modes', 'renderer', 'time', 'values']
  program = executable('test_' + name, 'unit/test_@0@.c'.format(name), dependencies: [core, libdrm])
  test(name, program, protocol: 'tap', timeout: 300)
endforeach

# A build that is instrumented for libFuzzer gets the real fuzzers, and any other their replay.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
foreach name : ['charset', 'ini', 'map', 'palette', 'request', 'values', 'window']
  executable(
    'test_fuzz_' + name,
    ['fuzz/@0@.c'.format(name)] + (fuzzing ? [] : ['fuzz/replay.c']),
    link_args: fuzzing ? ['-fsanitize=fuzzer'] : [],
    dependencies: core,
  )
endforeach

if not meson.is_cross_build()
  plain_loop = static_library(
    'plain_loop',
    'bench/plain.c',
    c_args: ['-O3', '-march=native'],
    dependencies: core,
  )
  executable(
    'race',
    'bench/courses.c',
    'bench/pixman.c',
    'bench/race.c',
    'bench/sdl.c',
    link_with: plain_loop,
    dependencies: [
      core,
      dependency('libpng', include_type: 'system'),
      dependency('pixman-1', include_type: 'system'),
      dependency('sdl2', include_type: 'system'),
    ],
  )
endif

shared_module(
  'glib_order',
  'threads/glib_order.c',
  dependencies: [glib.partial_dependency(compile_args: true), dependency('dl')],
  override_options: ['b_sanitize=none'],
)

# Each with the other files of unit/ that it needs.
unit_tests = {
  'compositor': [],
  'daemon': ['fake_clock', 'fake_output'],
  'log': ['fake_clock'],
  'modes': [],
  'playback': ['signs'],
  'player': ['fake_clock', 'fake_output', 'signs'],
  'renderer': ['signs'],
  'search': [],
  'sequencer': ['signs'],
  'time': [],
  'values': [],
}
foreach name, helpers : unit_tests
  sources = ['unit/test_@0@.c'.format(name)]
  foreach helper : helpers
    sources += 'unit' / helper + '.c'
  endforeach
  program = executable('test_' + name, sources, dependencies: [core, libdrm])
  test(name, program, protocol: 'tap', timeout: 300)
endforeach

executable(
  'test_rogue',
  decoder_main,
  'decoders/rogue.c',
  c_args: '-DCODEC=rogue_codec',
  dependencies: decoder,
)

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

# The tests do without the benchmark, and so without its peers.
pixman = dependency('pixman-1', include_type: 'system', required: false)
if sdl.found() and pixman.found() and not meson.is_cross_build()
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
    dependencies: [core, dependency('libpng', include_type: 'system'), pixman, sdl],
  )
endif

shared_module(
  'glib_order',
  'threads/glib_order.c',
  dependencies: [glib.partial_dependency(compile_args: true), dependency('dl')],
  override_options: ['b_sanitize=none'],
)

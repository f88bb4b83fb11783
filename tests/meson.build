foreach name : ['compositor', 'modes', 'time', 'values']
  program = executable('test_' + name, 'unit/test_@0@.c'.format(name), dependencies: [core, libdrm])
  test(name, program, protocol: 'tap', timeout: 300)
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

# One library a folder, each with only the dependencies that it may see.
includes = include_directories('.')
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
json = dependency('json-c', include_type: 'system')
systemd = dependency('libsystemd', version: '>= 247')
libdrm = dependency('libdrm', version: '>= 2.4.114', include_type: 'system')
common = [glib, cc.find_library('m'), dependency('threads')]

instruction_sets = {
  'x86_64': {
    'sse2': [],
    'avx2': ['-mavx2'],
    'avx512': ['-mavx512bw', '-mavx512vbmi'],
  },
  'aarch64': {'neon': []},
}.get(host_machine.cpu_family(), {})

libraries = []
foreach isa, flags : instruction_sets
  libraries += static_library(
    'kernels_' + isa,
    'compose/kernels_vector.c',
    c_args: flags + ['-DISA=' + isa, '-DISA_HEADER="compose/isa/@0@.h"'.format(isa)],
    dependencies: common,
  )
endforeach

modules = {
  'base': {
    'files': ['error', 'file', 'memory', 'ratio', 'report', 'spelling'],
  },
  'compose': {
    'files': ['compositor', 'kernels', 'kernels_scalar', 'plane', 'strokes'],
  },
  'config': {
    'files': ['color_names', 'config', 'keys', 'reader', 'scan', 'section', 'values'],
    'sees': [dependency('inih')],
  },
  'art': {
    'files': [
      'canvas', 'charset', 'export', 'formats', 'gif', 'image', 'jpeg', 'map', 'orientation',
      'palette_file', 'pixbuf', 'png', 'resample', 'retouch', 'svg', 'webp',
    ],
    'sees': [
      cc.find_library('gif', has_headers: 'gif_lib.h'),
      dependency('gdk-pixbuf-2.0', include_type: 'system'),
      dependency('lcms2'),
      dependency('libexif'),
      dependency('libjpeg'),
      dependency('libpng', include_type: 'system'),
      dependency('librsvg-2.0', version: '>= 2.52', include_type: 'system'),
      dependency('libwebpdemux'),
      dependency('libwebpmux'),
    ],
  },
  'scene': {
    'files': [
      'artwork', 'color_path', 'inks', 'layer', 'layout', 'motion', 'painter', 'sampler', 'scene',
      'screen', 'snapshot', 'source', 'tilemap', 'workshop',
    ],
  },
  'output': {
    'files': ['card', 'cards', 'headless', 'kms', 'listing', 'modes', 'output', 'search'],
    'sees': [libdrm],
  },
  'service': {
    'files': [
      'commands', 'control', 'daemon', 'lineup', 'load', 'log', 'pace', 'player', 'protocol',
      'screenshot', 'status', 'timer', 'worker',
    ],
    'sees': [json, systemd],
  },
}

foreach name, module : modules
  sources = []
  foreach file : module['files']
    sources += name / file + '.c'
  endforeach
  libraries += static_library(name, sources, dependencies: common + module.get('sees', []))
endforeach

core = declare_dependency(
  link_with: libraries,
  include_directories: includes,
  dependencies: common + [json, systemd],
)

executable('parallaxd', 'cli/parallaxd.c', 'cli/program.c', dependencies: core, install: true)
executable(
  'parallaxctl',
  'cli/parallaxctl.c',
  'cli/offline.c',
  'cli/program.c',
  'cli/remote.c',
  dependencies: core,
  install: true,
)

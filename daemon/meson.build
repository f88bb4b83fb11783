# One library a folder, each with only the dependencies that it may see.
includes = include_directories('.')
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
json = dependency('json-c', include_type: 'system')
systemd = dependency('libsystemd', version: '>= 247')
libdrm = dependency('libdrm', version: '>= 2.4.114', include_type: 'system')
evdev = dependency('libevdev', include_type: 'system')
cairo = dependency('cairo', include_type: 'system')
png = dependency('libpng', include_type: 'system')
fontconfig = dependency('fontconfig')
common = [glib, dependency('libxxhash'), cc.find_library('m'), dependency('threads')]

instruction_sets = {
  'x86_64': {
    'sse2': [],
    'avx2': ['-mavx2'],
    'avx512': ['-mavx512bw', '-mavx512vbmi'],
  },
  'aarch64': {'neon': []},
}.get(host_machine.cpu_family(), {})

# Each is a file of decode/codec/, and a decoder of its own. The optional ones have a HAVE_
# macro, 0 or 1.
codecs = {'png': png, 'jpeg': dependency('libjpeg')}
optional_codecs = {
  'gif': cc.find_library('gif', has_headers: 'gif_lib.h', required: get_option('gif')),
  'svg': dependency('librsvg-2.0', version: '>= 2.52', include_type: 'system', required: get_option('svg')),
  'webp': dependency('libwebpdemux', required: get_option('webp')),
  'pixbuf': dependency('gdk-pixbuf-2.0', include_type: 'system', required: get_option('pixbuf')),
}
foreach name, library : optional_codecs
  add_project_arguments('-DHAVE_@0@=@1@'.format(name.to_upper(), library.found().to_int()), language: 'c')
  summary(name, library.found(), section: 'Pictures, beside PNG and JPEG', bool_yn: true)
  if library.found()
    codecs += {name: library}
  endif
endforeach
export_libraries = [png]
if 'webp' in codecs
  export_libraries += [dependency('libwebp'), dependency('libwebpmux')]
endif

decoder_dir = get_option('libexecdir') / 'parallaxd'
decoders_from_bindir = run_command(
  'realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to', bindir,
  get_option('prefix') / decoder_dir,
  check: true,
).stdout().strip()
add_project_arguments(
  '-DDECODERS_FROM_BINDIR="@0@"'.format(decoders_from_bindir),
  '-DCAPS_DECODERS=@0@'.format((get_option('b_sanitize') == 'none' and not meson.get_external_property('emulated', false)).to_int()),
  language: 'c',
)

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
    'files': [
      'cairo_image', 'clock', 'detached', 'error', 'file', 'file_set', 'image', 'image_notes',
      'log', 'memory', 'orientation', 'parallel', 'problem', 'ratio', 'report', 'spelling',
      'thread', 'timer', 'worker',
    ],
    'sees': [cairo, systemd],
  },
  'compose': {
    'files': [
      'bitmap', 'compositor', 'frame', 'kernels', 'kernels_scalar', 'scanline', 'span_iterator',
    ],
  },
  'config': {
    'files': [
      'bindings', 'clock_format', 'color_names', 'config', 'keys', 'reader', 'references', 'scan',
      'section', 'sign_values', 'time_window', 'values',
    ],
    'sees': [dependency('inih'), evdev],
  },
  'decode': {
    'files': ['child', 'decode', 'format'],
  },
  'text': {
    'files': ['controls', 'draw', 'fonts', 'lines', 'text'],
    'sees': [
      dependency('pangocairo', version: '>= 1.50', include_type: 'system'),
      fontconfig,
    ],
  },
  'input': {
    'files': ['console', 'devices', 'keyboard'],
    'sees': [dependency('libinput'), dependency('libudev'), evdev],
  },
  'output': {
    'files': [
      'card', 'cards', 'damage', 'headless', 'kms', 'listing', 'modes', 'output', 'search',
      'virtual',
    ],
    'sees': [libdrm],
  },
  'scene': {
    'files': [
      'color_table', 'layer', 'layout', 'playlist', 'scene', 'schedule', 'screen', 'texture',
      'tilemap',
    ],
  },
  'source': {
    'files': [
      'build_context', 'cache', 'charset', 'color_path', 'fill', 'grid', 'image', 'image_file',
      'image_loader', 'layer_builder', 'map', 'map_file', 'palette_file', 'picture_reader',
      'playlist_builder', 'predecode', 'resample', 'retouch', 'sampler', 'shortfall', 'text',
      'text_picture', 'text_slices', 'texture_builder', 'tile', 'time_format', 'velocity',
    ],
  },
  'play': {
    'files': [
      'drags', 'frame_clock', 'frame_stats', 'gesture', 'input_router', 'layer_state', 'motion',
      'playback', 'player', 'render_pool', 'renderer', 'scene_state', 'seek', 'sequencer',
      'snapshot',
    ],
    'sees': [systemd],
  },
  'ipc': {
    'files': ['commands', 'health', 'protocol', 'screenshot', 'server', 'status'],
    'sees': [json, systemd],
  },
  'service': {
    'files': [
      'access_check', 'daemon', 'displays', 'fallback', 'fd_store', 'hotplug', 'load',
      'output_config', 'path_walk', 'refresh', 'reload', 'seat', 'watcher',
    ],
    'sees': [json, systemd],
  },
}

built = {}
foreach name, module : modules
  sources = []
  foreach file : module['files']
    sources += name / file + '.c'
  endforeach
  built += {name: static_library(name, sources, dependencies: common + module.get('sees', []))}
  libraries += built[name]
endforeach

core = declare_dependency(
  link_with: libraries,
  include_directories: includes,
  dependencies: common + [json, systemd],
)

subdir('decode/codec')
foreach name, library : codecs
  executable(
    'decode-' + name,
    decoder_main,
    c_args: '-DCODEC=@0@_codec'.format(name),
    dependencies: decoder,
    install: true,
    install_dir: decoder_dir,
  )
endforeach

executable('parallaxd', 'cli/parallaxd.c', 'cli/program.c', dependencies: core, install: true)
executable(
  'parallaxctl',
  'cli/parallaxctl.c',
  'cli/bench.c',
  'cli/check.c',
  'cli/export.c',
  'cli/metrics.c',
  'cli/offline.c',
  'cli/overwrite.c',
  'cli/program.c',
  'cli/remote.c',
  'cli/render.c',
  'cli/request.c',
  dependencies: [core, export_libraries],
  install: true,
)

sdl = dependency('sdl2', version: '>= 2.0.22', include_type: 'system', required: get_option('preview'))
if sdl.found()
  executable(
    'parallax-preview',
    'cli/preview.c',
    'cli/program.c',
    'input/sdl_keys.c',
    'output/sdl.c',
    dependencies: [core, evdev, sdl],
    install: true,
  )
endif

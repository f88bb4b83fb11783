project(
  'parallaxd',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['warning_level=2', 'buildtype=release', 'sysconfdir=/etc'],
)

cc = meson.get_compiler('c')
bindir = get_option('prefix') / get_option('bindir')
configdir = get_option('prefix') / get_option('sysconfdir') / 'parallaxd'
artdir = get_option('prefix') / get_option('datadir') / 'parallaxd'

if cc.version().version_compare(cc.get_id() == 'clang' ? '< 22' : '< 16')
  error('parallaxd needs GCC 16 or Clang 22; name one in CC, as in CC=clang-22')
endif
if host_machine.endian() != 'little'
  error('parallaxd needs a little-endian CPU')
endif

add_project_arguments(
  '-std=gnu23', # which c_std knows only from meson 1.4
  '-D_GNU_SOURCE',
  '-DPARALLAXD_VERSION="@0@"'.format(meson.project_version()),
  '-DPARALLAXD_CONFIG="@0@"'.format(configdir / 'parallaxd.ini'),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Tables leave out what is zero, and an axis is an enum that is counted through.
    '-Wno-missing-field-initializers',
    '-Wno-sign-conversion',
  ),
  language: 'c',
)

subdir('daemon')
subdir('config')
subdir('systemd')
subdir('docs')
if get_option('tests')
  subdir('tests')
endif

summary(
  {
    'Preview': sdl.found(),
    'Man pages': scdoc.found(),
    'Kernel sets': ['scalar'] + instruction_sets.keys(),
    'INI file': configdir / 'parallaxd.ini',
    'Art and examples': artdir,
    'Unit': get_option('prefix') / get_option('unitdir') / 'parallaxd.service',
  },
  section: 'Programs',
  bool_yn: true,
  list_sep: ', ',
)

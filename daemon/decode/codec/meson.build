# The linker keeps of this only what a decoder uses, and so only those libraries are loaded.
codec_sources = ['encoded.c', 'exif.c', 'profile.c', 'sandbox.c']
codec_libraries = [dependency('lcms2'), dependency('libexif'), dependency('libseccomp')]
foreach name, library : codecs
  codec_sources += name + '.c'
  codec_libraries += library
endforeach
if 'webp' in codecs
  codec_libraries += dependency('libwebp')
endif
if 'svg' in codecs
  foreach part : ['fonts', 'links', 'log', 'markers', 'pictures', 'rewrite', 'source', 'xml']
    codec_sources += 'svg_@0@.c'.format(part)
  endforeach
  codec_libraries += [fontconfig, dependency('libxml-2.0', include_type: 'system')]
endif
codec = static_library(
  'codec',
  codec_sources,
  include_directories: includes,
  dependencies: common + codec_libraries,
)
decoder_main = files('main.c')
decoder = declare_dependency(
  link_with: [codec, built['decode'], built['base']],
  include_directories: includes,
  dependencies: common,
)

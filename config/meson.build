install_subdir('../assets/city', install_dir: artdir)

foreach example : ['tiles']
  install_subdir('../assets' / example, install_dir: artdir)
  meson.add_install_script(
    'install.sh',
    'replace',
    files('examples' / example + '.ini'),
    artdir / 'examples' / example + '.ini',
    artdir,
  )
endforeach

meson.add_install_script(
  'install.sh',
  'keep',
  files('parallaxd.ini'),
  configdir / 'parallaxd.ini',
  artdir,
)

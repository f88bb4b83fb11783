foreach art : ['cafe', 'city', 'lobby', 'museum', 'tiles']
  install_subdir('../assets' / art, install_dir: artdir)
endforeach

foreach example : ['cafe', 'lobby', 'menus', 'museum', 'tiles']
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

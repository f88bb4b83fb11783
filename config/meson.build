install_subdir('../assets/city', install_dir: artdir)

meson.add_install_script(
  'install.sh',
  'keep',
  files('parallaxd.ini'),
  configdir / 'parallaxd.ini',
  artdir,
)

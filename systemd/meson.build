configure_file(
  input: 'parallaxd.service.in',
  output: 'parallaxd.service',
  configuration: {'bindir': bindir},
  install_dir: get_option('unitdir'),
)

configure_file(
  input: 'parallaxd.service.in',
  output: 'parallaxd.service',
  configuration: {'bindir': bindir},
  install_dir: get_option('unitdir'),
)

foreach kind : ['sysusers', 'tmpfiles']
  install_data('parallaxd.' + kind, rename: 'parallaxd.conf', install_dir: 'lib' / kind + '.d')
endforeach
meson.add_install_script('register.sh')

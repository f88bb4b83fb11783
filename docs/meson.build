programs = ['parallaxd', 'parallaxctl']
pages = ['parallaxd.8', 'parallaxctl.1', 'parallaxd.ini.5']
if sdl.found()
  programs += 'parallax-preview'
  pages += 'parallax-preview.1'
endif

foreach program : programs
  install_data(
    'parallaxd.bash',
    rename: program,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
    install_mode: 'rw-r--r--',
  )
endforeach

scdoc = find_program('scdoc', native: true, required: get_option('man'))
foreach page : scdoc.found() ? pages : []
  custom_target(
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach

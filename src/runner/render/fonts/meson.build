# The fonts come from the system that builds the runner: DejaVu Sans, or else what macOS and Windows have.
font_folders = [
  '/usr/share/fonts/truetype/dejavu',
  '/usr/share/fonts/dejavu-sans-fonts',
  '/usr/share/fonts/dejavu-sans-mono-fonts',
  '/usr/share/fonts/dejavu',
  '/usr/share/fonts/truetype',
  '/usr/share/fonts/TTF',
  '/usr/local/share/fonts/dejavu',
  '~/Library/Fonts',
  '/Library/Fonts',
  '/System/Library/Fonts/Supplemental',
  'C:/Windows/Fonts',
]
font_names = [
  ['DejaVuSans.ttf', 'Verdana.ttf'],
  ['DejaVuSans-Bold.ttf', 'Verdana Bold.ttf', 'verdanab.ttf'],
  ['DejaVuSansMono.ttf', 'Andale Mono.ttf', 'consola.ttf'],
]

fonts = get_option('fonts')
if fonts.length() == 0
  foreach names : font_names
    found = []
    foreach name : names
      foreach folder : font_folders
        if found.length() == 0 and fs.is_file(folder / name)
          found += fs.expanduser(folder / name)
        endif
      endforeach
    endforeach
    fonts += found
  endforeach
endif

if fonts.length() == 3
  app_sources += custom_target('fonts', input: fonts, output: 'fonts.c', command: [embed, 'fonts', '@OUTPUT@', '@INPUT@'])
else
  no_fonts = 'the runner needs fonts: install DejaVu Sans, or give -Dfonts=REGULAR,BOLD,MONO'
  assert(not get_option('runner').enabled(), no_fonts)
  warning(no_fonts)
  has_runner = false
endif

# Sets `manifest`, {table: {name: {key: value}}}, from the records that __main__.py prints.
manifest_options = ['tuning=' + get_option('tuning'), 'toom_base=' + get_option('toom_base')]
foreach option : ['sets', 'backends', 'multipliers', 'recipes']
  manifest_options += option + '=' + ','.join(get_option(option))
endforeach
records = run_command(
  [python, '-B', '-m', 'manifest', host_machine.cpu_family(), manifest_options],
  env: {'PYTHONPATH': meson.project_source_root()},
  check: false,
)
if records.returncode() != 0
  error(records.stderr().strip())
endif

manifest = {'strategies': {}, 'plans': {}, 'implementations': {}, 'products': {}, 'kernel_lists': {}, 'preferences': {}}
foreach line : records.stdout().splitlines()
  words = line.split('\t')
  fields = {}
  foreach at : range(2, words.length(), 3)
    type = words[at + 1]
    text = words[at + 2]
    if type == 'int'
      fields += {words[at]: text.to_int()}
    else
      fields += {words[at]: type == 'list' ? text.split() : text}
    endif
  endforeach
  manifest += {words[0]: manifest.get(words[0], {}) + {words[1]: fields}}
endforeach

# Reading a file makes Meson configure again when it changes.
foreach file : manifest['files'].keys() + files('__main__.py', 'contents.py', 'library.py', 'ring.py', 'tuning.py')
  import('fs').read(file)
endforeach

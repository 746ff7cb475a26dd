# The programs of `kemrank check --constant-time`.
if host_machine.system() != 'linux'
  subdir_done()
endif

foreach name : meson.is_cross_build() ? ['trials'] : ['trials', 'taint']
  foreach suffix, library : {'': kemrank_internal, '-selected': kemrank_selected}
    executable(
      f'kemrank-@name@@suffix@',
      name + '.c',
      'subject.c',
      dependencies: library,
      # Addresses at run time are then those in the file, and the loader saves nothing on the stack.
      link_args: program_link_args + ['-no-pie', '-Wl,-z,now'],
      build_by_default: false,
    )
  endforeach
endforeach

# All of the selection's machine code and no other, even with -flto.
shared_module(
  'whole-selected',
  dependencies: kemrank_selected,
  name_prefix: '',
  link_args: ['-nostdlib'],
  build_by_default: false,
)

if host_machine.cpu_family() == 'x86_64'
  executable(
    'kemrank-record-selected',
    files('../probe/hybrid.c', '../probe/peers.c', '../steps/record.c', '../steps/stepper.c'),
    c_args: ['-D_GNU_SOURCE', '-DKR_STATIC=0'],
    link_with: libprobe,
    dependencies: [libraries['-selected'], dependency('dl')],
    build_by_default: false,
  )
endif
